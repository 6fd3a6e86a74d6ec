// Sharing some text: by the phone's share sheet, or where it has none, by copying.
function share(text) {
  if (navigator.share) return void navigator.share({ text }).catch((error) => error.name === "AbortError" || copyText(text));
  copyText(text);
}

// Plain HTTP has neither navigator.share nor navigator.clipboard.
function copyText(text) {
  const field = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "unseen" });
  screen.append(field);
  field.select();
  field.setSelectionRange(0, text.length);
  const isCopied = document.execCommand("copy");
  field.remove();
  if (isCopied) toast("Copied. Paste it into your chat.");
  else showDialog("Press and hold to copy", text, [["OK", () => {}, "main"]], true);
}

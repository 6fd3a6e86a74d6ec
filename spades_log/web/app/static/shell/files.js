// Sending games as a file: by the share sheet, or where there is none, as a download.
async function sendFile(url) {
  const response = await answer(url);
  if (!(await orTell(response, "Not sent"))) return;
  const file = new File([await response.blob()], response.headers.get("x-name"), { type: "text/plain" });
  const noteAsSent = () => answer("api/sent", response.headers.get("x-digests")).then(draw);
  const save = () => {
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name }).click();
    showDialog("Saved in Downloads", `${file.name}\n\nSend it somewhere else too, in case you lose this phone.`, [["I have sent it", noteAsSent], ["Later", () => {}, "main"]], true);
  };
  // A share sheet opens only just after a tap, and making the file may have taken too long.
  const share = () => navigator.share({ files: [file] }).then(noteAsSent, (error) => {
    // In an installed iPhone app, a download leaves no way back.
    const orSave = navigator.standalone ? [] : [["Save it on this phone", save]];
    if (error.name !== "AbortError") showDialog("The file is ready", file.name, [["Send it", share, "main"], ...orSave, ["Not now", () => {}]], true);
  });
  return navigator.canShare?.({ files: [file] }) ? share() : save();
}

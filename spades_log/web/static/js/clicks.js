// What a tap on a button or a link does, by its data attributes.
// The next question has its buttons in the same places, so a finger that bounces would answer that too.
let lastTouch = null, isABounce = false;
const isRepeated = (click) => click.detail > 1 || Boolean(click.detail && isABounce);
document.addEventListener("pointerup", (event) => {
  const isNear = lastTouch && Math.hypot(event.clientX - lastTouch.clientX, event.clientY - lastTouch.clientY) < FINGER;
  isABounce = Boolean(isNear) && event.timeStamp - lastTouch.timeStamp < BOUNCE;
  lastTouch = event.pointerType === "touch" ? event : null;
});

const labelOf = (button) => (button.classList.contains("card") ? button.textContent : `“${(button.querySelector("b") || button).textContent.trim()}”`);

screen.addEventListener("click", (event) => {
  const target = event.target.closest("button, a");
  if (!target) return;
  const { tap, then, go: next, instead, back, share: text, sign, slow, busy, edit, photo, saved } = target.dataset, href = target.getAttribute("href");
  if (sign !== undefined) return changeSign(target.nextElementSibling);
  if (isRepeated(event)) return event.preventDefault();
  if (slow !== undefined) toast("One moment. This can take a few seconds…");
  if (busy) target.textContent = busy;
  if (app?.takesTap(target)) return event.preventDefault();
  // A name that was typed and not yet added goes along.
  const typed = screen.querySelector("[data-carry]")?.value.trim();
  if (typed && tap) addTypedName(typed);
  else if (tap) send(tapOn(JSON.parse(tap), then, labelOf(target)));
  else if (photo) askForPhoto(photo, saved !== undefined);
  else if (edit) editFans(JSON.parse(edit), next);
  else if (next) goOn(next, labelOf(target));
  else if (instead !== undefined) go(typed ? `${href}${href.includes("?") ? "&" : "?"}${new URLSearchParams({ p: typed })}` : href);
  else if (back !== undefined && depth > 0) history.back();
  else if (href?.startsWith("?")) (history.pushState(null, "", href), arrive());
  else if (text) share(text);
  else return;
  event.preventDefault();
});

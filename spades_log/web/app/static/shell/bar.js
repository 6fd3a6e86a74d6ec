// The bar that says what the app is waiting for, or why it has stopped. With no screen behind it, it fills the page.
const bar = document.getElementById("starting"), [barWords, barProgress, barButton] = bar.children;
const A_LONG_WAIT = 5;
const never = new Promise(() => {});
const mark = (name, isSo) => document.documentElement.classList.toggle(name, Boolean(isSo));
const tell = (title, text) => showDialog(title, text, [["OK", () => {}, "main"]]);
let waitTimer;

function say(text) {
  clearInterval(waitTimer);
  barWords.textContent = text;
  bar.hidden = !text;
  barProgress.hidden = barButton.hidden = true;
}

function sayProgress(text, value, max) {
  say(text);
  Object.assign(barProgress, { hidden: false, value, max });
}

// For work that can't tell how far it has got. The seconds show that it is going on.
function sayWaiting(text) {
  say(`${text}…`);
  barProgress.hidden = false;
  barProgress.removeAttribute("value");
  let seconds = 0;
  waitTimer = setInterval(() => {
    seconds += 1;
    if (seconds >= A_LONG_WAIT) barWords.textContent = `${text}… ${seconds} seconds`;
  }, 1000);
}

// Take the screen away, say why, and offer a way on. Whoever awaits this goes no further.
function stop(why, textContent = "Try again") {
  document.getElementById("screen").replaceChildren();
  delete document.getElementById("screen").dataset.place;
  say(why);
  Object.assign(barButton, { hidden: false, textContent, onclick: reopen });
  return never;
}

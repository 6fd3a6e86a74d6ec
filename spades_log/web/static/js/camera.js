// Taking a photo, shrinking it, and having it read. Its cards are then an edit to the fans, and the photo is dropped.
const LONG_SIDE = 1600, JPEG_QUALITY = 0.92;
const READING = "Reading the cards…";
// It is outside the screen, which may be drawn again while the camera is open.
const photoInput = $("photo");
// The game, and the screen that will show what was read.
let photoIsFor = null;

const tellOfPhoto = (words) => showDialog("No cards were read", words, [["OK", () => {}, "main"]]);

// Plain HTTP has no getUserMedia, but a file input with `capture` opens the camera.
function askForPhoto(address, isASavedOne) {
  const objection = app?.whyNoCamera();
  if (objection) return showDialog("No camera yet", objection, [["OK", () => {}, "main"]]);
  photoIsFor = { game: gameInAddress(), address };
  if (isASavedOne) photoInput.removeAttribute("capture");
  else photoInput.setAttribute("capture", "environment");
  photoInput.click();
}

function showReading(words, share) {
  const [text, bar] = $("reading").children;
  text.textContent = words;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
  $("reading").hidden = !words;
  screen.inert = Boolean(words);
}

// The browser turns the picture upright as it decodes it.
async function shrunk(file) {
  const picture = await createImageBitmap(file), scale = Math.min(1, LONG_SIDE / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * scale));
  const canvas = Object.assign(document.createElement("canvas"), { width, height }), context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, width, height);
  picture.close();
  return canvas;
}

async function sendPhoto(canvas, game) {
  if (app) {
    const response = await app.readPixels(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height), game, showReading);
    return response.json();
  }
  const body = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  const answer = await ask(`api/photo?${new URLSearchParams({ game })}`, { method: "POST", body }, 12 * PATIENCE).catch(() => null);
  return answer ? replyIn(answer) : { message: "The photo could not be sent to the computer. Try again." };
}

async function readPhoto(file, { game, address }) {
  showReading(READING);
  const canvas = await shrunk(file).catch(() => null);
  const reply = canvas ? await sendPhoto(canvas, game).finally(() => showReading("")) : { message: "That file is not a picture that this phone can open." };
  showReading("");
  if (!reply.fans) return tellOfPhoto(reply.message);
  if (game !== gameInAddress()) return;
  noteEdit(address, { do: "photo", fans: reply.fans });
  if (address !== `#${place()}`) history.pushState(null, "", address);
  await arrive();
  scrollTo(0, 0);
}

photoInput.addEventListener("change", () => {
  const [file] = photoInput.files;
  // The same picture can then be picked again.
  photoInput.value = "";
  if (file && photoIsFor) readPhoto(file, photoIsFor);
});

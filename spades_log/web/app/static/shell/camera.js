// Reading a photo inside the phone. Its pixels go to Python's memory, and to no file.
const CAMERA = "the camera", CAMERA_BUNDLES = ["numpy", "vision"];

// It is asked before a photo is taken, and can't wait: a browser opens its camera only just after a tap.
const whyNoCamera = () => (haveBundlesFailed && !navigator.onLine ? notYetFetched(CAMERA) : "");

// It answers as the server's api/photo does. `onProgress` is given words, and a share if that is known.
async function readPixels({ data, width, height }, game, onProgress) {
  await ready;
  const message = await whyNoBundles(CAMERA, onProgress);
  if (message) return new Response(JSON.stringify({ message }), { status: 503 });
  onProgress(READING, 0);
  const url = `photo?${new URLSearchParams({ game, width, height })}`;
  return answer(url, data, { bundles: CAMERA_BUNDLES, onProgress: (share) => onProgress(READING, share) });
}

// The page's start.
addEventListener("popstate", arrive);
addEventListener("pageshow", (event) => event.persisted && (($("toast").hidden = true), catchUp()));
addEventListener("online", catchUp);
addEventListener("pagehide", () => stream?.close());
document.addEventListener("visibilitychange", catchUp);
Promise.resolve(app?.lastScreen).then((last) => {
  if (last) show(last, place());
  return arrive();
}).then(sendInOrder);

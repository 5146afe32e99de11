// Moves an instructor's key or a class's code from the address to the tab's storage, before anything is painted.
// This is a plain script in the head of the page. class_loader.js reads what it stores.

{
  const query = new URLSearchParams(location.search);
  const key = location.hash.match(/^#key=(.*)/)?.[1];
  const code = query.get("join");
  if (key !== undefined || query.has("instructor") || code !== null) {
    const arrival = JSON.stringify(code === null ? { key: key ?? "" } : { code });
    const rest = location.search.replace(/[?&](instructor|join)(=[^&]*)?(?=&|$)/g, "").replace(/^&/, "?");
    history.replaceState(null, "", location.pathname + rest);
    try {
      // After a login, the link comes back without its key.
      if (key || code !== null || !sessionStorage.smoothlabArrival) sessionStorage.smoothlabArrival = arrival;
    } catch {
      document.documentElement.dataset.arrival = arrival;
    }
  }
}

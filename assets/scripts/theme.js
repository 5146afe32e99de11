// Sets the light or dark theme. It is the system's, until the visitor chooses one.
// This is a plain script in the page's head, because a module would run only after the first paint.

{
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  /** @type {Record<string, string>} */
  let chosen = {};
  try {
    chosen = localStorage;
  } catch {
    // The browser blocks storage, so a choice lasts only while the page is open.
  }
  const showTheme = () => {
    const isDark = chosen.smoothlabTheme ? chosen.smoothlabTheme === "dark" : systemIsDark.matches;
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    document.getElementById("theme")?.setAttribute("aria-pressed", String(isDark));
  };

  showTheme();
  systemIsDark.onchange = showTheme;
  addEventListener("DOMContentLoaded", showTheme);
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("#theme"))) return;
    chosen.smoothlabTheme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    showTheme();
  });
}

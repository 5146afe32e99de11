// Sets the light or dark theme. It is the system's, until the visitor chooses one.
// This is a plain script in the page's head, because a module would run only after the first paint.

{
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const showTheme = () => {
    const isDark = localStorage.smoothlabTheme ? localStorage.smoothlabTheme === "dark" : systemIsDark.matches;
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    document.getElementById("theme")?.setAttribute("aria-pressed", String(isDark));
  };

  showTheme();
  systemIsDark.onchange = showTheme;
  addEventListener("DOMContentLoaded", showTheme);
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("#theme"))) return;
    localStorage.smoothlabTheme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    showTheme();
  });
}

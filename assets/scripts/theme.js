// Runs before the first paint. The theme is the system's, until the visitor chooses one.

function showTheme() {
  const isDark = localStorage.smoothlabTheme ? localStorage.smoothlabTheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  document.getElementById("theme")?.setAttribute("aria-pressed", isDark);
}

showTheme();
matchMedia("(prefers-color-scheme: dark)").onchange = showTheme;
addEventListener("DOMContentLoaded", showTheme);
addEventListener("click", ({ target }) => {
  if (!target.closest("#theme")) return;
  localStorage.smoothlabTheme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  showTheme();
});

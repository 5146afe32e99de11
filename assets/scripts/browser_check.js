// Tells the visitor when the browser is too old, and loads nothing more in that case.
// It is written in the JavaScript of 2009, so that every browser can run it.

(function () {
  // The newest features that the page needs. Each is the last to arrive in one family of browsers.
  var isRecent =
    "CSS" in window &&
    CSS.supports("grid-template-rows", "subgrid") && // Chrome and Edge 117
    CSS.supports("zoom", "2") && // Firefox 126
    "shadowRootMode" in document.createElement("template"); // Safari 16.4
  var message = document.getElementById("old-browser");
  if (!message) return;
  if (isRecent) return message.remove();
  message.removeAttribute("hidden");
  window.stop();
})();

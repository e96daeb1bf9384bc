// Tells a browser that is too old what it lacks. This script is in the language of the oldest.
(function () {
  var needs = ["WebAssembly", "Worker", "DecompressionStream", "HTMLDialogElement"];
  var lacks = needs.filter(function (name) {
    return !(name in window);
  });
  if (!window.CSS || !CSS.supports("container-type", "inline-size")) lacks.push("container queries");
  var curtain = document.getElementById("curtain-text");
  if (curtain && lacks.length > 0) {
    document.body.className = "unfit";
    curtain.textContent =
      "This browser lacks " + lacks.join(", ") + ". Trapdoor needs Chrome 117, Firefox 114, Safari 16.4 or a later one.";
  }
})();

// Watches from outside, the same way on the stage and on its peer: a picture counts once a curve's path has changed
// in the document and the frame that holds it has been rendered.
performance.setResourceTimingBufferSize(2000);
window.probe = {
  pictures: [],
  inputs: [],
  watch(selector, inputEvent) {
    this.observer?.disconnect();
    [this.pictures, this.inputs] = [[], []];
    const paths = () => [...document.querySelectorAll(`${selector} .js-line`)].map((p) => p.getAttribute("d")).join();
    let [last, pending] = [paths(), false];
    this.observer = new MutationObserver(() => {
      if (pending || last === (last = paths())) return;
      pending = true;
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => {
        pending = false;
        this.pictures.push(performance.now());
      };
      if (this.inFrame) port2.postMessage(0);
      else requestAnimationFrame(() => port2.postMessage(0));
    });
    for (const target of document.querySelectorAll(selector)) {
      this.observer.observe(target, { subtree: true, childList: true, attributeFilter: ["d"] });
    }
    window[`on${inputEvent}`] = (event) => this.inputs.push(event.timeStamp);
  },
};

// True from the start of a frame's callbacks until that frame has been rendered.
const channel = new MessageChannel();
channel.port1.onmessage = () => (window.probe.inFrame = false);
requestAnimationFrame(function mark() {
  requestAnimationFrame(mark);
  window.probe.inFrame = true;
  channel.port2.postMessage(0);
});

// From the start of navigation to the frame in which the mechanism, once drawn, has first moved.
let still = "";
requestAnimationFrame(function look() {
  const drawn = [...document.querySelectorAll("[data-plot=motion] .js-line")].map((p) => p.getAttribute("d")).join();
  if (still && drawn !== still) window.probe.firstMove = performance.now();
  else requestAnimationFrame(look);
  still = drawn;
});

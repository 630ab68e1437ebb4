// A live widget's link to Python. It tells the person when Python is gone, or does not answer.

const LINK_PATIENCE_MS = 2000; // how long a message may wait before the person is told
const KERNEL_ENDINGS = ["restarting", "autorestarting", "terminating", "dead"];
const DISCONNECTED_CLASS = "jupyter-widgets-disconnected";

// Each notice is a heading and a sentence.
const LINK_NOTICES = {
  stopped: [
    "This game is switched off.",
    "Python was restarted or stopped. Run any cells above this one first. " +
      "Then run this cell again to play.",
  ],
  unlinked: [
    "This replay is no longer linked to Python.",
    "It still plays. To link it, run the cells above, and then run this cell again.",
  ],
  offline: [
    "The connection to Jupyter is lost.",
    "If it does not come back, start Jupyter again. Then run the cells from the top.",
  ],
  busy: [
    "Python is busy with another cell.",
    "The game will go on when that cell has finished, or when you stop it.",
  ],
  silent: [
    "Python has not answered yet.",
    "Another cell may be running. If none is, run this cell again.",
  ],
};

// The widget that `render` draws, with a notice for each of those cases.
// A view that can do without Python is never switched off.
function liveWidget(render, { needsPython = true } = {}) {
  return {
    async render(context) {
      const { model, el } = context;
      const notice = element("div", needsPython ? "pk-link-notice" : "pk-link-notice pk-below");
      notice.setAttribute("role", "alert");

      const power = makePowerSwitch(el, notice);

      const link = watchLink(model, el, (trouble) => {
        const isGone = trouble === "stopped" || trouble === "offline";
        if (needsPython && isGone) power.switchOff();
        else power.switchOn();
        const isUnlinked = trouble === "stopped" && !needsPython;
        showLinkNotice(notice, LINK_NOTICES[isUnlinked ? "unlinked" : trouble]);
      });

      const watchedModel = Object.create(model, { send: { value: link.send } });
      const closeView = await render({ ...context, model: watchedModel });
      el.classList.add("pk-live");
      el.append(notice);
      link.start();
      revealWhenDrawn(el);
      return () => {
        link.stop();
        closeView?.();
      };
    },
  };
}

// A view that is switched off gets a cover, which takes the clicks and the keys in its place.
// Otherwise Jupyter would take a player's keys as commands, and "d d" would delete the cell.
function makePowerSwitch(el, notice) {
  const cover = element("div", "pk-cover");
  cover.setAttribute("role", "group");
  cover.setAttribute("aria-label", "A game that is switched off");
  takeKeys(cover, () => null);
  let lastFocused = null; // the part of the view that had the keyboard

  function setInert(isInert) {
    for (const child of el.children) {
      child.inert = isInert && child !== notice && child !== cover;
    }
  }

  function switchOff() {
    if (el.contains(cover)) return;
    lastFocused = el.contains(document.activeElement) ? document.activeElement : null;
    el.append(cover);
    if (lastFocused) cover.focus({ preventScroll: true });
    setInert(true);
  }

  function switchOn() {
    setInert(false);
    if (document.activeElement === cover) {
      (lastFocused ?? el.firstElementChild).focus({ preventScroll: true });
    }
    cover.remove();
  }

  return { switchOff, switchOn };
}

function showLinkNotice(notice, words) {
  notice.replaceChildren();
  if (!words) return;
  const [heading, sentence] = words;
  notice.append(element("div", "pk-link-notice-card", element("strong", "", heading), sentence));
}

// Calls `onChange` with the name of a notice when trouble begins, and with null when it ends.
function watchLink(model, el, onChange) {
  // Not every front end shows its kernel to a widget. Without it, only silence can be noticed.
  const kernel = model.widget_manager?.kernel;
  const signals = [kernel?.statusChanged, kernel?.connectionStatusChanged, kernel?.disposed];
  const classWatcher = new MutationObserver(check);
  let hasEnded = false;
  let isOverdue = false;
  let isAtWork = false; // whether Python is dealing with a message of this widget
  let timer = null;
  let reported = null;

  function trouble() {
    if (hasEnded) return "stopped";
    if (["connecting", "disconnected"].includes(kernel?.connectionStatus)) return "offline";
    if (isOverdue) return kernel?.status === "busy" ? "busy" : "silent";
    return null;
  }

  function check() {
    // A restarted kernel is soon idle again, but it has forgotten this widget for good.
    hasEnded ||= KERNEL_ENDINGS.includes(kernel?.status);
    hasEnded ||= Boolean(kernel?.isDisposed);
    hasEnded ||= el.classList.contains(DISCONNECTED_CLASS);
    if (trouble() === reported) return;
    reported = trouble();
    onChange(reported);
  }

  function onSilence() {
    isOverdue = !isAtWork;
    check();
  }

  function onAnswer() {
    clearTimeout(timer);
    timer = null;
    isOverdue = false;
    check();
  }

  // The kernel reports its status as soon as it takes a message up. So a message that needs
  // no answer, or a rival that thinks for a long time, is not taken for a busy kernel.
  function onStatus(message) {
    isAtWork = message.content.execution_state === "busy";
    onAnswer();
  }

  function send(content, callbacks, buffers) {
    if (hasEnded) return;
    timer ??= setTimeout(onSilence, LINK_PATIENCE_MS);
    model.send(content, { ...callbacks, iopub: { status: onStatus } }, buffers);
  }

  function start() {
    for (const signal of signals) signal?.connect(check);
    classWatcher.observe(el, { attributeFilter: ["class"] });
    model.on("change:view", onAnswer);
    check();
  }

  function stop() {
    for (const signal of signals) signal?.disconnect(check);
    classWatcher.disconnect();
    clearTimeout(timer);
  }

  return { send, start, stop };
}

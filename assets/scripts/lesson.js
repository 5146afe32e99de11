// The lesson beside the lab.

const runs = (paragraph) => paragraph.map(([style, text]) => (style ? h(style, {}, text) : text));
const paragraphs = (prose) => prose.map((paragraph) => h("p", {}, ...runs(paragraph)));

function lessonPanel(panel) {
  const top = h("div", { className: "top" });
  const text = h("div");
  const outcome = h("div", { className: "outcome", "aria-live": "polite" });
  const body = h("div", { className: "body scrolls", tabIndex: 0 }, text, outcome);
  const turn = h("div", { className: "turn" });
  panel.append(top, body, turn);
  const button = (label, request, more = {}) => h("button", { className: "button", value: label, onclick: () => ask(request), ...more }, label);
  let shown = "";

  follow("lesson", (lesson) => {
    panel.hidden = !lesson.name;
    if (panel.hidden) return (shown = "");
    const { name, title, steps, index, next, mistake, choices = [], is_task, is_open, verdict = [] } = lesson;
    const to = (step) => ({ kind: "lesson", place: `${name}.${step + 1}` });
    const hadFocus = panel.contains(document.activeElement);
    const dot = (about, step) =>
      button(String(step + 1), to(step), { className: "dot", title: about, "aria-label": `Step ${step + 1}: ${about}`, ariaCurrent: step === index ? "step" : null });
    refill(
      top,
      h("div", { className: "head" }, h("span", { className: "name" }, title), button("×", { kind: "lesson", place: "" }, { className: "plain close", "aria-label": "Close the lesson" })),
      h("div", { className: "dots" }, ...steps.map(dot)),
    );

    const choice = ([words, mark], index) =>
      h("button", { className: `choice ${mark}`, disabled: !is_open, onclick: () => ask({ kind: "choose", index }) }, ...runs(words.flat()));
    const attempts = is_task && is_open ? [button("Check", { kind: "check" }, { className: "button main" }), button("Show me", { kind: "solution" })] : [];
    refill(
      text,
      h("h2", {}, steps[index]),
      ...(mistake ? [h("p", { className: "problem" }, mistake)] : paragraphs(lesson.text)),
      ...(lesson.question?.length ? [h("div", { className: "asking" }, ...paragraphs(lesson.question), ...choices.map(choice), h("div", { className: "head" }, ...attempts))] : []),
    );
    outcome.dataset.verdict = verdict[0] ?? "";
    outcome.replaceChildren(...paragraphs(lesson.explanation ?? []));
    if (verdict[1]) (outcome.firstChild ?? outcome.appendChild(h("p"))).prepend(h("strong", { className: "verdict" }, verdict[1]), " ");

    const onward = index + 1 < steps.length ? ["Next", to(index + 1)] : next.length ? ["Next lesson", { kind: "lesson", place: next[0] }] : ["Finish", { kind: "page", page: "home" }];
    refill(
      turn,
      button("Back", to(index - 1), { disabled: index === 0 }),
      button("Reset step", to(index), { className: "plain" }),
      button(...onward, { className: is_open ? "button" : "button main", value: "onward", title: next[1] ?? "" }),
    );
    if (shown !== (shown = `${name}.${index}`)) {
      body.scrollTop = 0;
      scrollTo(0, 0);
    } else if (verdict[0]) outcome.scrollIntoView({ block: "nearest" });
    if (hadFocus && !panel.contains(document.activeElement)) turn.lastChild.focus({ preventScroll: true });
  });
}

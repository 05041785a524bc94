// Marks the forms that tooling/answer_forms.py writes. Each carries its own mark scheme.
{
  const DECIMAL = String.raw`[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`;
  const NUMBER = new RegExp(String.raw`^(${DECIMAL})\s*(?:/\s*(${DECIMAL})|(%))?$`, "i");

  const nameOf = (box) => box.labels[0].textContent;
  const within = (number, spans) => spans.some(([low, high]) => low <= number && number <= high);
  const verdictOn = (fault) => (fault === null ? ["correct", ""] : ["not right yet", fault]);

  // A comma is refused, as 1,500 means two things.
  function numberIn(box) {
    const [, top, bottom, percent] = box.value.trim().replaceAll("−", "-").match(NUMBER) ?? [];
    const asksForPercent = /%|per ?cent/i.test(nameOf(box));
    return top / (bottom ?? (percent && !asksForPercent ? 100 : 1));
  }

  function markNumbers(boxes, { known, remarks }) {
    const numbers = boxes.map(numberIn);
    boxes.forEach((box, place) => (box.ariaInvalid = !Number.isFinite(numbers[place])));
    const unread = boxes.find((box) => box.ariaInvalid === "true");
    if (unread) {
      const advice = `“${nameOf(unread)}” needs a number, written like 1500, 0.25 or 1/4.`;
      return ["not answered yet", advice];
    }
    const match = known.find(([, spans]) => numbers.every((x, place) => within(x, spans[place])));
    if (match) return verdictOn(match[0]);
    const earned = numbers.map((x, place) => remarks.find(([, spans]) => within(x, spans[place])));
    const said = remarks.flatMap((remark) => {
      const parts = boxes.filter((box, place) => earned[place] === remark).map(nameOf);
      return parts.length ? remark[0].replace("{}", () => parts.join("; ")) : [];
    });
    return verdictOn(said.join(" "));
  }

  function markChoice(form, { faults }) {
    const chosen = new FormData(form).getAll("choice").join();
    if (!chosen) return ["not answered yet", "Choose an option first."];
    // A question's explanations are in the page, where their mathematics has been typeset.
    const why = form.querySelector(`[data-option="${chosen}"] > .why`);
    const [status, message] = verdictOn(faults[chosen]);
    return [status, why?.cloneNode(true) ?? message];
  }

  addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches(".practice")) return;
    event.preventDefault();
    const scheme = JSON.parse(form.dataset.scheme);
    const boxes = [...form.querySelectorAll("[name=number]")];
    const [status, message] = boxes.length ? markNumbers(boxes, scheme) : markChoice(form, scheme);
    const heading = document.createElement("strong");
    heading.textContent = `${status[0].toUpperCase()}${status.slice(1)}.`;
    const verdict = form.querySelector(".verdict");
    verdict.dataset.status = status;
    verdict.replaceChildren(heading, " ", message);
  });

  // A verdict must not stand beside an answer that it was not given for.
  addEventListener("input", (event) =>
    event.target.closest(".practice")?.querySelector(".verdict").replaceChildren(),
  );
}

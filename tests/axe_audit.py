"""What axe-core finds serious in a tab, with its default rules and every fold open."""

from contents import ROOT

AXE = ROOT / "tests/browser/node_modules/axe-core/axe.min.js"

# Text that is fading in has too little contrast, so each fade is taken to its end.
OPEN_FOLDS = """async () => {
  document.querySelectorAll("details").forEach((fold) => (fold.open = true));
  document.querySelectorAll(".lb-reason").forEach((reason) => (reason.hidden = false));
  const frame = () => new Promise(requestAnimationFrame);
  const ends = (animation) => animation.effect.getComputedTiming().endTime < Infinity;
  await frame().then(frame);
  document.getAnimations().filter(ends).forEach((fade) => fade.finish());
}"""

# axe's time goes by the number of elements, and half of a chapter's can tell it nothing new:
# - the boxes that draw a formula, which hold no text and are hidden from a screen reader;
# - the markup of a token that is styled like an earlier one in its block of code. axe does not
#   judge the contrast of punctuation or of one letter, so only a word can stand for the others.
# This sets them aside, and gives the function that puts them back.
SET_ASIDE = r"""() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const formulas = all("mjx-math[aria-hidden=true]").filter((formula) => !formula.textContent);
  const blocks = all(".highlight > pre"), sizes = formulas.map((f) => f.getBoundingClientRect());
  const before = [...formulas, ...blocks].map((parent) => [parent, [...parent.childNodes]]);
  formulas.forEach((formula, i) => {
    const box = document.createElement("span"), { width, height } = sizes[i];
    box.style.cssText = `display: inline-block; width: ${width}px; height: ${height}px`;
    formula.replaceChildren(box);
  });
  for (const block of blocks) {
    const seen = new Set();
    for (const token of [...block.children].filter((child) => !child.childElementCount)) {
      const kind = token.cloneNode().outerHTML + /\w\w/.test(token.textContent);
      if (seen.has(kind)) token.replaceWith(token.textContent);
      seen.add(kind);
    }
  }
  return () => before.forEach(([parent, children]) => parent.replaceChildren(...children));
}"""

# Every finding has the impact of its rule, so a rule that can find nothing serious is not run.
RUN = """async () => {
  const slight = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
  const rules = Object.fromEntries(slight.map((rule) => [rule.id, { enabled: false }]));
  return (await axe.run({ rules, resultTypes: ["violations"] })).violations;
}"""

AUDIT = f"""async () => {{
  await ({OPEN_FOLDS})();
  const putBack = ({SET_ASIDE})();
  return ({RUN})().finally(putBack);
}}"""


def findings(tab):
    if not tab.evaluate("Boolean(window.axe)"):
        tab.evaluate(f"{AXE.read_text('utf-8')}; 0")
    return [
        f"{rule['id']} in {tab.url}, {tab.viewport_size['width']} px wide: "
        f"{node['html'][:200]} {node['failureSummary']}"
        for rule in tab.evaluate(AUDIT)
        for node in rule["nodes"]
    ]

import { parse, View } from "vega";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import { html } from "./markup.js";

/** Okabe and Ito's colours, which readers with any common kind of colour blindness can tell apart. */
export const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

const TEXT = { labelFontSize: 11, titleFontSize: 12, titleFontWeight: "normal" } as const;

export const THEME: Config = {
  background: "white",
  font: "Helvetica, Arial, sans-serif",
  padding: 12,
  view: { stroke: null },
  title: { anchor: "start", fontSize: 14, offset: 12, subtitleColor: "#555", subtitlePadding: 5 },
  axis: { ...TEXT, gridColor: "#ececec", domainColor: "#555", tickColor: "#555", titlePadding: 8 },
  legend: { ...TEXT, labelLimit: 240 },
  header: { ...TEXT, labelFontSize: 12, labelPadding: 6 },
  range: { category: PALETTE },
};

/**
 * Draws a Vega-Lite chart in cofire's style, without a browser. The spec's own `config` replaces whole entries
 * of that style. It blocks the thread while it draws.
 *
 * @param title names the image for screen readers, and is not drawn
 * @example
 * const svg = await toSvg({ data: { values }, mark: "line", encoding: { x, y } }, "Time against threads");
 */
export async function toSvg(spec: TopLevelSpec, title: string): Promise<string> {
  const view = new View(parse(compile({ ...spec, config: { ...THEME, ...spec.config } }).spec), {
    renderer: "none",
  });
  try {
    return asImage(numberIds(await view.toSVG()), title);
  } finally {
    view.finalize();
  }
}

/** One image with a title. Vega gives each of hundreds of marks a role and a label, which is no help to a listener. */
function asImage(svg: string, title: string): string {
  return svg
    .replace(/<[^>]+>/g, (tag) => tag.replace(/ (role|aria-[a-z]+)="[^"]*"/g, ""))
    .replace(">", () => html` role="img"><title>${title}</title>`.text);
}

/** Vega counts its gradients and clip paths per process. Counting per chart gives one spec the same bytes always. */
function numberIds(svg: string): string {
  const ids: string[] = [];
  return svg.replace(/(?<= id="|="url\(#)(gradient_|clip)\d+/g, (id, kind) => {
    if (!ids.includes(id)) ids.push(id);
    return `${kind}${ids.indexOf(id)}`;
  });
}

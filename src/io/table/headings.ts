/* What exports call their columns. */

const SAMPLE =
  "sample user row doc document basket order transaction invoice customer member employee person account login role source from id tid name";
const ITEM =
  "item column col permission perm privilege right entitlement role group resource system product sku movie word term tag feature node target to";

function heading(words: string): RegExp {
  return new RegExp(`^#?(?:${words.replaceAll(" ", "|")})s?(?:[ _.-]?(?:id|name|no|number))?$`, "i");
}

export const SAMPLE_HEADING: RegExp = heading(SAMPLE);
export const ITEM_HEADING: RegExp = heading(ITEM);
/** What pandas and R put above the numbers of the rows. */
export const INDEX_HEADING: RegExp = /^(?:|index|unnamed: 0|#)$/i;
const ID_HEADING = /^(?:#?(?:.*[ _.-])?id|index|row|sample|unnamed: 0|#)$/i;
export const TOTAL_HEADING: RegExp = /^(?:(?:Grand )?Totals?|grand total|(?:GRAND )?TOTALS?|Sum|All):?$/;

/** Whether the numbers under a heading such as `InvoiceNo` are likelier to be ids than amounts. */
export function namesIds(text: string): boolean {
  return ID_HEADING.test(text) || SAMPLE_HEADING.test(text) || /[a-z](?:Id|ID|No)$/.test(text);
}

/** Whether one of these headings is a usual word for a sample, and another for an item. */
export function namesPair(headings: readonly string[]): boolean {
  const sample = headings.findIndex((heading) => SAMPLE_HEADING.test(heading));
  return sample >= 0 && headings.some((heading, field) => field !== sample && ITEM_HEADING.test(heading));
}

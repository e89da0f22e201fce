/** How two raters answered a yes-or-no question about the same items. */
export interface Agreement {
  both: number;
  onlyFirst: number;
  onlySecond: number;
  neither: number;
}

export function agreementOf(answers: readonly (readonly [boolean, boolean])[]): Agreement {
  const count = (first: boolean, second: boolean): number =>
    answers.filter(([a, b]) => a === first && b === second).length;
  return {
    both: count(true, true),
    onlyFirst: count(true, false),
    onlySecond: count(false, true),
    neither: count(false, false),
  };
}

/** Cohen's kappa. It is null if both raters said yes to every item, or no to every item. */
export function kappa({ both, onlyFirst, onlySecond, neither }: Agreement): number | null {
  const spread =
    (both + onlyFirst) * (onlyFirst + neither) + (both + onlySecond) * (onlySecond + neither);
  return spread === 0 ? null : (2 * (both * neither - onlyFirst * onlySecond)) / spread;
}

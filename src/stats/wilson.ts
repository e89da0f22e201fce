const Z_95 = 1.959964;

/** Wilson's interval for a rate, at 95% unless another critical value is given. */
export function wilsonInterval(
  rate: number,
  size: number,
  critical = Z_95,
): [low: number, high: number] {
  const weight = critical ** 2 / size;
  const centre = (rate + weight / 2) / (1 + weight);
  const half = Math.sqrt(weight * rate * (1 - rate) + weight ** 2 / 4) / (1 + weight);
  return [Math.max(0, Math.min(rate, centre - half)), Math.min(1, Math.max(rate, centre + half))];
}

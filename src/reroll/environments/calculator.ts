import type { ToolCall } from '../../transcript/run';

const LONGEST_EXPRESSION = 1000;

/** Evaluates + - * / and brackets, by precedence climbing. Anything else gives NaN. */
function evaluate(tokens: string[]): number {
  const operand = (): number => {
    const token = tokens.shift() ?? 'end';
    if (token === '-') return -operand();
    if (token === '+') return operand();
    if (token !== '(') return Number(token);
    const value = sum();
    return tokens.shift() === ')' ? value : NaN;
  };
  const product = (): number => {
    let value = operand();
    while (tokens[0] === '*' || tokens[0] === '/') {
      value = tokens.shift() === '*' ? value * operand() : value / operand();
    }
    return value;
  };
  const sum = (): number => {
    let value = product();
    while (tokens[0] === '+' || tokens[0] === '-') {
      value = tokens.shift() === '+' ? value + product() : value - product();
    }
    return value;
  };
  const value = sum();
  return tokens.length === 0 ? value : NaN;
}

/** What the benchmarks' calculator prints for plain arithmetic, or undefined for anything else. */
export function calculate(expression: string): string | undefined {
  if (expression.length > LONGEST_EXPRESSION || !/^[\d+\-*/(). ]+$/.test(expression))
    return undefined;
  const value = evaluate(expression.match(/[\d.]+|\S/g) ?? []);
  if (!(Math.abs(value) < 1e15)) return undefined;
  const rounded = Number(value.toFixed(2));
  return Number.isInteger(rounded) ? rounded.toFixed(1) : String(rounded);
}

/** The result of a `calculate` call, which depends on no state and so needs no recording. */
export function statelessResult({ name, arguments: values }: ToolCall): string | undefined {
  const expression = name === 'calculate' ? values?.expression : undefined;
  return typeof expression === 'string' ? calculate(expression) : undefined;
}

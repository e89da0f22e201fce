import { expect, test } from 'vitest';
import { toolSchemas } from '../../src/formats/dialects/tools';
import type { Domain } from '../../src/transcript/run';
import { classifyTool } from '../../src/transcript/tool-kinds';

test.each([
  ['freeze_card', '', 'edit'],
  ['purchase_ticket', '', 'edit'],
  ['order_new_key', '', 'edit'],
  ['check_in_guest', '', 'edit'],
  ['get_or_create_guest', '', 'edit'],
  ['order_status', '', 'read'],
  ['get_refund_status', '', 'read'],
  ['open_file', '', 'read'],
  ['connectToAgent', '', 'handoff'],
  ['storniere_zimmer', '', 'other'],
  ['storniere_zimmer', 'Cancels a room.', 'edit'],
  ['guest_card', 'Use this tool to fetch a card.', 'read'],
  ['guest_card', 'Returns the card of a guest.', 'other'],
  ['schedule_for_room', 'Lists the bookings of a room.', 'read'],
  ['delete_guest', 'Finds the guest and removes them.', 'edit'],
])('guesses that %s (“%s”) is of the kind %s', (name, description, kind) => {
  expect(classifyTool(name, { domain: {}, tools: [{ name, description }] })).toEqual({
    kind,
    kindIsGuess: true,
  });
});

function classify(definition: object, domain: Domain = {}) {
  const tools = toolSchemas.parse([definition]);
  return classifyTool(tools[0].name, { domain, tools });
}

test.each([
  [{ name: 'send_query', annotations: { readOnlyHint: true, destructiveHint: true } }, 'read'],
  [{ name: 'get_ticket', annotations: { readOnlyHint: false } }, 'edit'],
  [{ function: { name: 'wipe' }, annotations: { destructiveHint: true } }, 'edit'],
  [{ name: 'transfer_to_staff', annotations: { readOnlyHint: false } }, 'handoff'],
])('the annotations of %j are no guess', (definition, kind) => {
  expect(classify(definition)).toEqual({ kind, kindIsGuess: false });
});

test("the user's word outranks annotations, and malformed ones are ignored", () => {
  const tool = { name: 'wipe', annotations: { readOnlyHint: true } };
  expect(classify(tool, { wipe: { kind: 'edit' } }).kind).toBe('edit');
  expect(classify({ ...tool, annotations: { readOnlyHint: 'yes' } }).kindIsGuess).toBe(true);
});

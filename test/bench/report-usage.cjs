/* global console, process */
// Loaded with `--require`, since `--import` would make Node scan the whole bundle for exports.
process.on('exit', () => console.error('USAGE', JSON.stringify(process.resourceUsage())));

/**
 * The names that a search of a folder skips. Hidden names include the `._` files that macOS leaves
 * on other disks.
 */
export const PASSED_OVER = /^\.|\.untold$|^node_modules$/;

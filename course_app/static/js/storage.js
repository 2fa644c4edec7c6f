// The browser's storage may be full or switched off, and pages must work all the same.

/** Calls `useStorage`, and says whether the browser allowed what it did. */
export function tryStorage(useStorage) {
  try {
    useStorage();
    return true;
  } catch (error) {
    if (error instanceof DOMException) return false;
    throw error;
  }
}

// What has been typed and not yet sent. The tab keeps it until it is sent, or until signing out.

import {session} from './api.js';

const keyOf = name => `tome.draft ${session.project} ${name}`;

/** Gives a field what was last typed into it under a name, and keeps what is typed from now on. */
export function draft(name, control) {
  const key = keyOf(name);
  control.value = sessionStorage.getItem(key) ?? control.value;
  control.addEventListener('input', () => sessionStorage.setItem(key, control.value));
  return control;
}

/** Drops the project's drafts whose names start with `prefix`. */
export function dropDrafts(prefix = '') {
  Object.keys(sessionStorage).filter(key => key.startsWith(keyOf(prefix))).forEach(key => sessionStorage.removeItem(key));
}

// The API, for the token and the project that this tab has.

const kept = name => ({
  get: () => sessionStorage.getItem(`tome.${name}`) ?? '',
  set: value => sessionStorage.setItem(`tome.${name}`, value),
});

export const session = Object.defineProperties({}, {token: kept('token'), project: kept('project'), demo: kept('demo')});

/** Who is signed in. */
export const caller = {name: '', scopes: [], local: false};

export const may = scope => caller.scopes.includes(scope) || caller.scopes.includes('admin');

/** A failure that the server explained. `code` is one of the API's stable codes. */
export class Problem extends Error {
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }
}

async function call(path, query, options) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== '');
  let response;
  try {
    response = await fetch(`${path}?${new URLSearchParams(given)}`, {
      ...options, headers: {'Authorization': `Bearer ${session.token}`, 'Content-Type': 'application/json'},
    });
  } catch {
    throw new Problem('unavailable', 'The server cannot be reached. Is it still running?');
  }
  const body = await response.json().catch(() => undefined);
  if (response.ok && body) return body;
  const problem = new Problem(body?.code ?? 'internal', body?.detail ?? `The server answered ${response.status}.`);
  if (response.status === 401) dispatchEvent(new CustomEvent('signedout', {detail: problem}));
  throw problem;
}

export const get = (path, query = {}) => call(path, {project_id: session.project, ...query}, {});

export const post = (path, body = {}) =>
  call(path, {}, {method: 'POST', body: JSON.stringify({project_id: session.project, ...body})});

/** Resolves to `fallback` if a call fails with one of the codes. */
export const unless = (promise, codes, fallback) =>
  promise.catch(error => codes.includes(error.code) ? fallback : Promise.reject(error));

/** A file's content, as the API takes bytes. */
export const base64 = file => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(reader.result.split(';base64,')[1] ?? '');
  reader.onerror = () => reject(reader.error);
  reader.readAsDataURL(file);
});

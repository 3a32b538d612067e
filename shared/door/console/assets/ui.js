// The parts that pages are made of. A string is always text, never markup.

import {session} from './api.js';
import {keep, refocus} from './focus.js';

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, '');
    else if (value !== false && value !== undefined && value !== null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces an element's children. Lists are flattened; false, null, undefined and '' are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(child => child || child === 0));
  return element;
}

/** h('a', {href, onclick}, 'text') makes an element. */
export const h = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** The address of a page of the console. */
export function href(page, query = {}) {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return `#/${page}${search && '?'}${search}`;
}

/** Draws the present page again. */
export const reload = () => dispatchEvent(new Event('reload'));

export function go(page, query) {
  if (location.hash === href(page, query)) reload();
  else location.hash = href(page, query);
}

export const link = (text, page, query) => h('a', {href: href(page, query)}, text);

export const back = (text, page, query) => h('a', {class: 'back', href: href(page, query)}, `← ${text}`);

export const muted = (...children) => h('p', {class: 'muted'}, children);

export const header = (title, lead, ...actions) => h('header', {class: 'page-header'},
  h('div', {}, h('h1', {tabindex: -1}, title), lead && h('p', {class: 'lead'}, lead)),
  actions.some(Boolean) && h('div', {class: 'row'}, actions));

export const card = (title, ...children) => h('section', {class: 'card'}, title && h('h2', {}, title), children);

/** A wide column, and a narrow one that a small screen puts below it. */
export const split = (wide, narrow) => h('div', {class: 'split'}, h('div', {class: 'stack'}, wide), h('div', {class: 'stack'}, narrow));

export const disclosure = (summary, ...children) => h('details', {}, h('summary', {}, summary), h('div', {class: 'stack tight'}, children));

export const list = (items, draw) => h('ul', {class: 'list'}, items.map(item => h('li', {class: 'stack tight'}, draw(item))));

/** A card of items, or nothing if there are none. */
export const listCard = (title, items, draw) => items.length > 0 && card(title, list(items, item => h('div', {}, draw(item))));

/** The views of a page. `pairs` are values for `name` in its query, and their titles. The rest of `query` stays. */
export const views = (page, query, name, pairs) => h('nav', {class: 'row', 'aria-label': 'Views'}, pairs.map(([value, title]) =>
  h('a', {class: 'chip', href: href(page, {...query, [name]: value}), 'aria-current': value === query[name] && 'page'}, title)));

/** `tone` is good, warn, bad or accent, or nothing. */
export const badge = (text, tone = '') => h('span', {class: `badge ${tone}`}, text);

export const notice = (tone, ...children) => h('div', {class: `notice ${tone}`, role: tone === 'bad' && 'alert'}, children);

const explain = ({message}) => message.startsWith(`${session.project} `) ? message : sentence(message);

export const failure = error => notice('bad', prose(explain(error)));

/** What a page says when it has nothing: why, and a command that changes that. */
export const empty = (title, advice, command) => h('div', {class: 'empty'},
  h('h2', {}, title), h('p', {}, advice), command && h('pre', {}, command));

/** A table that becomes a list of labelled cells on a phone. */
export const table = (headings, rows) => h('table', {},
  h('thead', {}, h('tr', {}, headings.map(heading => h('th', {scope: 'col'}, heading)))),
  h('tbody', {}, rows.map(cells => h('tr', {}, cells.map((cell, i) => h('td', {'data-label': headings[i]}, h('div', {}, cell)))))));

/** Pairs of a name and a value. Those with no value are left out. */
export const facts = pairs => h('dl', {class: 'facts'},
  pairs.filter(([, value]) => value || value === 0).map(([name, value]) => [h('dt', {}, name), h('dd', {}, value)]));

export const stat = (value, label) => h('div', {class: 'stat'}, h('strong', {}, value), h('span', {}, label));

export const field = (label, control) => h('label', {class: 'field'}, h('span', {}, label), control);

export const code = text => text && h('code', {}, text);

export const commit = hash => code(hash?.slice(0, 7));

/** A path that wraps after a slash, or before its line numbers, and not within a name. */
export const breakable = path => path.split(/(?<=\/)|(?=:)/).map((part, i) => [i > 0 && h('wbr'), part]);

export function fileLink(path, firstAndLast) {
  const lines = [...new Set(firstAndLast || [])].join('-');
  return h('a', {class: 'path', href: href('code', {path, lines})}, breakable(lines ? `${path}:${lines}` : path));
}

export const linkButton = (text, page, query) => h('a', {class: 'button', href: href(page, query)}, text);

/** Where in a document something is. */
export const citation = ({path, id, page, heading}) => [path ?? id, page ? `page ${page}` : heading].filter(Boolean).join(', ');

/** Text in which `backticks` mark code. */
export const prose = text => text.split(/`([^`\n]+)`/).map((part, i) => i % 2 ? code(part) : part);

export const sentence = text => text.charAt(0).toUpperCase() + text.slice(1);

export const number = n => n.toLocaleString('en');

export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

export const time = at => at && h('time', {datetime: at, title: at},
  new Date(at).toLocaleString(undefined, {dateStyle: 'medium', timeStyle: 'short'}));

export const day = at => h('time', {datetime: at, title: at}, new Date(at).toLocaleDateString(undefined, {dateStyle: 'medium'}));

/** Says something for a few seconds, aloud too. */
export function toast(text, tone = 'good') {
  const message = h('div', {class: `notice ${tone}`}, prose(text));
  document.getElementById('toasts').append(message);
  setTimeout(() => message.remove(), tone === 'bad' ? 10000 : 4000);
}

/** Runs `work` once at a time for an element, and shows its failure. */
async function busy(element, work) {
  if (element.ariaBusy === 'true') return;
  element.ariaBusy = 'true';
  try {
    await work();
  } catch (error) {
    toast(explain(error), 'bad');
  } finally {
    element.ariaBusy = null;
  }
}

/**
 * `kind` is primary, danger or quiet, or nothing. The second click of a double click does nothing:
 * the page may have been drawn again by then, with another button under the pointer.
 */
export const button = (label, work, kind = '') =>
  h('button', {type: 'button', class: kind, onclick: event => event.detail > 1 || busy(event.currentTarget, work)}, label);

/** `submit` gets the values of the controls that have a name. */
export const form = (attributes, submit, ...children) => h('form', {
  ...attributes,
  onsubmit(event) {
    event.preventDefault();
    busy(event.currentTarget, () => submit(Object.fromEntries(new FormData(event.target))));
  },
}, children);

/** One field, which leads to a page with its value under `name` in the query. The rest of `query` stays. */
export const searchForm = (page, query, name, label, verb) => form({class: 'row', role: 'search'}, values => go(page, {...query, ...values}),
  h('input', {class: 'grow', name, value: query[name], autocomplete: 'off', 'aria-label': label, placeholder: label}), h('button', {}, verb));

/** A field that narrows a list. It calls `show`, now and at each key, with a test of whether any of some texts holds its words. */
export function filterField(label, show) {
  const input = h('input', {type: 'search', value: history.state?.filter, placeholder: label, 'aria-label': label, oninput() {
    apply();
    keep({filter: input.value});
  }});
  const apply = () => show((...texts) => texts.some(text => text?.toLowerCase().includes(input.value.trim().toLowerCase())));
  apply();
  return input;
}

/** Copies what an element or a field holds. Where the page may not, as over plain HTTP, it selects that instead. */
export const copyButton = (source, kind, text = () => source.value ?? source.textContent) => button('Copy', async () => {
  try {
    await navigator.clipboard.writeText(text());
    toast('Copied.');
  } catch {
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    toast('It is selected. This page may not copy it for you.', 'warn');
  }
}, kind);

/** A line to run in a terminal. */
export function command(line) {
  const text = code(line);
  return h('div', {class: 'command'}, text, copyButton(text, 'quiet'));
}

/** Asks before something that cannot be undone, and resolves to the answer. */
export const confirmed = (question, verb) => new Promise(resolve => {
  const dialog = h('dialog', {'aria-label': verb, onclose: () => { dialog.remove(); resolve(dialog.returnValue === 'yes'); }},
    h('p', {}, question),
    h('div', {class: 'row end'}, button('Cancel', () => dialog.close()), button(verb, () => dialog.close('yes'), 'danger')));
  document.body.append(dialog);
  dialog.showModal();
});

export const spinner = () => h('div', {class: 'spinner', role: 'status', 'aria-label': 'Loading'});

/** A place that shows a spinner until `promise` gives its nodes. */
export function later(promise) {
  const place = h('div', {class: 'stack'}, spinner());
  promise.catch(failure).then(nodes => fill(place, nodes).dispatchEvent(new Event('filled', {bubbles: true})));
  return place;
}

/** A place that `draw` fills, and fills again every two seconds while it returns `{nodes, again: true}`. */
export async function live(signal, draw) {
  const place = h('div', {class: 'stack'});
  let drawn;
  const again = () => setTimeout(() => signal.aborted || turn().catch(error => {
    place.querySelector(':scope > .notice.bad')?.remove();
    place.prepend(failure(error));
    drawn = undefined;
    again();
  }), 2000);
  const turn = async () => {
    const result = await draw();
    const next = fill(h('div'), result.nodes);
    if (next.textContent !== drawn) { // or the focus, and whatever is being typed, would be lost for nothing
      const opened = [...place.querySelectorAll('details')].map(details => details.open);
      next.querySelectorAll('details').forEach((details, i) => { details.open = opened[i] ?? details.open; });
      drawn = next.textContent;
      const focused = place.contains(document.activeElement) && document.activeElement;
      fill(place, [...next.childNodes]);
      if (focused) refocus(place, focused);
    }
    if (result.again) again();
  };
  await turn();
  return place;
}

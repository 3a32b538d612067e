// The parts that point at code, and quote it.

import {commit, fileLink, h, href, link, muted, number, prose} from './ui.js';

export const folderName = path => path === '.' ? '(root)' : path;

export const crumbs = path => h('nav', {class: 'crumbs muted', 'aria-label': 'Folders'}, link('Code', 'code'),
  path.split('/').slice(0, -1).map((name, i, names) => [' / ', link(name, 'code', {folder: names.slice(0, i + 1).join('/')})]));

export const symbolLink = (path, symbol, text = symbol) => h('a', {class: 'path', href: href('code', {path, symbol})}, text);

/** Files, in a box that scrolls if there are many. */
export const fileList = paths => paths.length > 0 && h('div', {class: 'stack tight paths'}, paths.map(path => fileLink(path)));

/** Numbered lines of a file, with a mark wherever some are passed over. */
export const quote = lines => lines?.length > 0 && h('div', {class: 'quote'}, lines.map(({line, text}, i) =>
  h('div', {class: i > 0 && line > lines[i - 1].line + 1 && 'gap'}, h('span', {}, line), h('code', {}, text))));

/** Says why no code is shown, if some of `items` could be quoted and none is. */
export const unquoted = (items, quoted = item => item.excerpt) => items.some(item => item.blob) && !items.some(quoted) && muted(
  prose('No code is shown: Tome stores none, and this server has no checkout with these files. `tome serve` in a checkout shows it.'));

/** Which state of the repository a reply rests on. */
export const basis = ({commit: at, dirty, head}) =>
  at && [' at ', commit(at), dirty && ' with uncommitted changes', head && ['; your checkout is at ', commit(head)]];

/** A list's title, which says so if the list is cut. */
export const counted = (title, items, total) => `${title} (${total > items.length ? `${number(items.length)} of ` : ''}${number(total)})`;

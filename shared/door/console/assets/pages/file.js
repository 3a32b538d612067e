// One file: the lines that a link named, its card, what was decided about it, and its history.

import {get} from '../api.js';
import {crumbs, fileList, quote, symbolLink, unquoted} from '../source.js';
import {badge, card, code, commit, count, fileLink, h, header, href, later, linkButton, listCard, muted, notice, prose} from '../ui.js';
import {recentCommits} from './history.js';
import {memoryLine} from './memory.js';

/** The lines that are shown on each side of a single one. */
const around = 4;

export const fullName = ({parent, name}) => parent ? `${parent}.${name}` : name;

export async function filePage(path, lines) {
  const [first, last = first] = /^[1-9]\d{0,8}(-\d{1,9})?$/.test(lines) ? lines.split('-').map(Number) : [];
  const margin = first === last ? around : 0;
  const file = await get('/api/recall/file', {path, ...first && {line: Math.max(1, first - margin), end_line: last + margin}});
  const {memories} = await get('/api/memories', {path: file.path});
  const paths = (title, items, unknown) => (items.length > 0 || unknown) && card(title, fileList(items), unknown && muted(unknown));
  return [
    crumbs(file.path),
    header(file.path.split('/').pop(), prose(file.purpose), linkButton('History', 'history', {q: file.path}), linkButton('Impact', 'impact', {of: file.path})),
    h('div', {class: 'row muted'}, file.language && badge(file.language, 'accent'), badge(file.role), file.uncommitted && badge('uncommitted', 'warn'),
      h('span', {}, count(file.lines, 'line'), file.commit && [' at ', commit(file.commit)])),
    file.partial && notice('warn', 'A syntax error or a limit cut this card short.'),
    first && namedLines(file, first, last),
    listCard('Decided about this file', memories, memoryLine),
    h('div', {class: 'columns wide-first'},
      listCard('Symbols', file.symbols, symbol => symbolRow(file, symbol)),
      h('div', {class: 'stack'},
        card('Latest commits', later(recentCommits(file.path))),
        paths('Imports', file.imports.filter(path => !file.external_imports.includes(path))),
        paths('Imported by', file.imported_by, file.importers_unknown && file.role === 'source' && 'Files that are not listed may use it too.'),
        paths('Tests', file.tests),
        file.external_imports.length > 0 && card('From outside', h('div', {class: 'row'}, file.external_imports.map(code))),
        listCard('Conventions', file.conventions, prose))),
  ];
}

/** A section of a document has no uses, so it leads to its lines. */
const symbolRow = ({path, role}, symbol) => h('div', {class: 'symbol'},
  h('span', {class: 'muted', title: 'Line'}, symbol.line),
  h('div', {},
    ['doc', 'wiki', 'config', 'data'].includes(role)
      ? h('a', {href: href('code', {path, lines: `${symbol.line}-${symbol.end_line}`})}, symbol.name)
      : symbolLink(path, fullName(symbol), symbol.signature || symbol.name),
    symbol.doc && muted(symbol.doc)));

function namedLines(file, first, last) {
  const holder = file.symbols.findLast(symbol => symbol.line <= last && Math.min(last, first + around) <= symbol.end_line);
  const shown = quote(file.excerpt);
  if (shown && first === last) shown.children[first - file.excerpt[0].line]?.classList.add('named');
  return h('section', {class: 'card lines'},
    h('h2', {}, first === last ? `Line ${first}` : `Lines ${first} to ${last}`),
    holder && symbolRow(file, holder), shown, unshown(file, first, last));
}

/** Says why some or all of the lines up to `last` are not shown. */
function unshown(file, first, last) {
  const end = file.excerpt?.at(-1).line;
  if (first > file.lines) return muted(`The file now has only ${count(file.lines, 'line')}.`);
  if (!file.blob) return muted('This file is not quoted: what it states is under Decisions, for as long as that holds.');
  return end < Math.min(last, file.lines) ? h('p', {}, 'And on, in ', fileLink(file.path, [end + 1, last])) : unquoted([file]);
}

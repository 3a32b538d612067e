// One symbol: its definition, its uses, what implements it, and the commits that changed it.

import {get} from '../api.js';
import {counted, crumbs, fileList, quote, symbolLink, unquoted} from '../source.js';
import {card, count, fileLink, h, header, href, later, linkButton, list, listCard, muted, notice, prose, sentence} from '../ui.js';
import {fullName} from './file.js';
import {recentCommits} from './history.js';

const listed = 300;
const openingLines = 16;

export async function symbolPage(path, symbol) {
  const refs = await get('/api/refs', {symbol: path ? `${path}#${symbol}` : symbol, limit: listed});
  const {definitions, references, possible, implementations, mentions = [], totals} = refs;
  if (refs.ambiguous || definitions.length === 0) {
    return [crumbs(''), header(symbol, `${count(totals.definitions, 'symbol has', 'symbols have')} this name.`), doubt(refs),
      declarations('Definitions', definitions, totals.definitions)];
  }
  const [defined] = definitions;
  const target = `${defined.path}#${defined.symbol}`;
  return [
    crumbs(defined.path),
    header(refs.symbol, fileLink(defined.path, [defined.line]), linkButton('History', 'history', {q: target}), linkButton('Impact', 'impact', {of: target})),
    await definition(defined),
    doubt(refs),
    h('div', {class: 'columns wide-first'},
      h('div', {class: 'stack'},
        card(counted('Uses', references, totals.references),
          references.length > 0 ? uses(references)
            : muted(refs.not_known ? 'None is known, though there may be some.' : 'Nothing in this repository names it.')),
        possible.length > 0 && card(counted('Possible uses', possible, totals.possible),
          muted('Through an interface or a base class, or on a value whose type is not known.'), uses(possible))),
      h('div', {class: 'stack'},
        card('Latest commits', later(recentCommits(target))),
        definitions.length > 1 && declarations('Definitions', definitions, totals.definitions),
        declarations('Implemented by', implementations, totals.implementations),
        mentions.length > 0 && card(counted('Also named in', mentions, totals.mentions), fileList(mentions)))),
  ];
}

const doubt = ({not_known: unknown, note}) => [unknown && notice('warn', prose(sentence(unknown))), note && muted(prose(sentence(note)))];

async function definition({path, line, symbol}) {
  const file = await get('/api/recall/file', {path, line, end_line: line + openingLines - 1});
  const {signature, doc, end_line: last = line} = file.symbols.find(each => fullName(each) === symbol && each.line <= line && line <= each.end_line) ?? {};
  const lines = file.excerpt?.filter(each => each.line <= last);
  return card('', doc && h('p', {}, doc), quote(lines) || signature && h('pre', {}, signature), unquoted([file]),
    lines?.at(-1)?.line < last && h('div', {}, h('a', {href: href('code', {path, lines: `${line}-${last}`})}, `Read on, to line ${last}`)));
}

const declarations = (title, items, total) =>
  listCard(counted(title, items, total), items, ({path, line, symbol}) => [symbolLink(path, symbol), muted(`${path}:${line}`)]);

const uses = lines => list([...Map.groupBy(lines, use => use.path)], ([path, inFile]) => [
  h('div', {}, fileLink(path)),
  inFile.map(({line, text, in: holder, through}, i) => h('div', {class: 'symbol'},
    h('a', {class: 'muted', href: href('code', {path, lines: line}), 'aria-label': `Line ${line} of ${path}`}, line),
    h('div', {}, text && h('div', {class: 'path'}, text),
      (!text || through || holder !== inFile[i - 1]?.in) &&
        muted(holder ? `in ${holder}` : 'at the top level', through && `, through ${through}`)))),
]);

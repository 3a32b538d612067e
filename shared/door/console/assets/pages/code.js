// The project's components, or one folder's files. file.js and symbol.js have the pages below those.

import {get} from '../api.js';
import {crumbs, folderName} from '../source.js';
import {
  badge, card, code, count, empty, facts, fileLink, fill, filterField, h, header, href, link, linkButton, listCard, muted, number, prose, searchForm, stat,
  table,
} from '../ui.js';
import {filePage} from './file.js';
import {componentsOf, foldersIn, within} from './folders.js';
import {componentMap} from './map.js';
import {symbolPage} from './symbol.js';

const listed = 200;

export default async function codePage({path, lines, symbol, folder}) {
  if (symbol) return symbolPage(path, symbol.trim());
  if (path) return filePage(path, lines);
  const [overview, {files}] = await Promise.all([get('/api/recall/project'), get('/api/files')]);
  const components = componentsOf(overview, files);
  return folder ? listing(folder, components, files) : project(overview, components);
}

const folderLink = (path, text = folderName(path)) => h('a', {class: 'chip', href: href('code', {folder: path})}, text);

function project(overview, components) {
  return [
    header('Code', prose(overview.purpose)),
    h('div', {class: 'stats'},
      stat(number(overview.files), 'files'), stat(number(components.length), 'components'),
      overview.languages.slice(0, 2).filter(({lines}, _, [main]) => lines >= main.lines / 100)
        .map(language => stat(number(language.lines), `lines of ${language.name}`)),
      overview.commit &&
        stat(overview.commit.slice(0, 7), overview.dirty ? 'with uncommitted changes' : overview.branch ? `on ${overview.branch}` : 'commit')),
    searchForm('code', {}, 'symbol', 'A function or a type', 'Find its uses'),
    components.length > 0 ? card('Components', componentMap(components))
      : empty('No components', ['Nothing here was recognised as source code. ', link('List the files.', 'code', {folder: '.'})]),
    h('div', {class: 'columns'},
      h('div', {class: 'stack'},
        listCard('Commands', [...overview.commands, ...overview.other_commands ?? []], ({kind, run, dir}) =>
          h('div', {class: 'row'}, badge(kind), code(run), dir && h('span', {class: 'muted'}, `in ${dir}`))),
        listCard('Entry points', overview.entry_points, entry => h('div', {class: 'row'}, badge(entry.kind), fileLink(entry.path)))),
      listCard('Conventions', overview.conventions, convention => prose(convention.text))),
  ];
}

function listing(folder, components, all) {
  const component = components.find(component => component.path === folder);
  const prefix = folder === '.' ? '' : `${folder}/`;
  const keyFiles = component?.key_files ?? [];
  const rank = file => keyFiles.includes(file.path) ? 0 : file.code ? 1 : 2;
  const files = all.filter(file => file.path.startsWith(prefix)).sort((a, b) => rank(a) - rank(b));
  const below = foldersIn(folder, files);
  const links = paths => paths?.length > 0 && h('div', {class: 'row'}, paths.map(path => folderLink(path)));
  const around = facts([
    ['Folders', below.length > 0 && h('div', {class: 'row'}, below.map(name => folderLink(prefix + name, `${name}/`)))],
    ['Uses', links(component?.uses)], ['Used by', links(components.filter(other => other.uses.includes(folder)).map(other => other.path))],
  ]);
  return [
    crumbs(folder),
    header(prefix ? folder : 'The root folder', component && prose(component.purpose),
      prefix && [linkButton('History', 'history', {q: prefix}), linkButton('Impact', 'impact', {of: prefix})]),
    around.hasChildNodes() && card('', around),
    files.length === 0 ? empty('No files here', 'Nothing is indexed in this folder.')
      : fileTable(files, prefix, keyFiles, sourceCount(components.filter(each => !prefix || within(each.path, folder)), component)),
  ];
}

/** The picture counts source files alone, and a component's without those of the components below it. */
function sourceCount(inside, component) {
  const all = inside.reduce((sum, each) => sum + each.files, 0);
  return all > 0 && `${count(all, 'source file')}${component?.files < all ? `, of which ${number(component.files)} in this component` : ''}`;
}

function fileTable(files, prefix, keyFiles, sources) {
  const shown = h('div', {class: 'stack'});
  const filter = filterField('Filter the files', matches => {
    const found = files.filter(file => matches(file.path, file.purpose));
    if (found.length === 0) return fill(shown, muted('No file matches.'));
    return fill(shown, table(['File', 'Purpose', 'Lines'], found.slice(0, listed).map(({path, purpose = '', lines}) => [
      [h('a', {class: 'path', href: href('code', {path})}, path.slice(prefix.length)), keyFiles.includes(path) && [' ', badge('start here', 'accent')]],
      prose(purpose), number(lines)])),
    found.length > listed && muted(`And ${count(found.length - listed, 'more file')}; filter to find one.`));
  });
  return h('section', {class: 'card files'},
    h('div', {class: 'row apart'}, h('div', {}, h('h2', {}, `${count(files.length, 'file')} in all`), sources && muted(sources)), filter),
    shown);
}

// What surrounds every page: the menu, the project, the theme, and the way in.

import {session} from './api.js';
import {noteLink} from './focus.js';
import {button, failure, field, form, go, h, href, muted, prose, svg} from './ui.js';

// An icon is a path on a grid of 24. `writes` is what a page does with the write scope.
export const pages = [
  {group: 'Repository', name: 'ask', title: 'Ask', icon: 'M11 4a7 7 0 1 0 0 14a7 7 0 0 0 0-14M16 16l5 5'},
  {group: 'Repository', name: 'code', title: 'Code', icon: 'M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4'},
  {group: 'Repository', name: 'history', title: 'History', icon: 'M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18M12 7v5l3 3'},
  {group: 'Repository', name: 'impact', title: 'Impact', icon: 'M12 10a2 2 0 1 0 0 4a2 2 0 0 0 0-4M7 7a7 7 0 0 0 0 10M17 7a7 7 0 0 1 0 10'},
  {group: 'Memory', name: 'decisions', title: 'Decisions', writes: 'change a memory', icon: 'M6 3v18M6 7h14M6 12h9M6 17h12'},
  {group: 'Memory', name: 'notes', title: 'Notes', writes: 'keep or dismiss a note', icon: 'M4 4h16v10l-6 6H4zM20 14h-6v6'},
  {group: 'Memory', name: 'review', title: 'Review', writes: 'settle these', icon: 'M5 21V4M5 4h13l-3 4.5l3 4.5H5'},
  {group: 'Memory', name: 'sharing', title: 'Sharing', icon: 'M12 15V3M8 7l4-4l4 4M5 12v8h14v-8'},
  {group: 'Memory', name: 'pack', title: 'Pack', icon: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5l8-4.5M12 12v9'},
  {group: 'Work', name: 'runs', title: 'Runs', icon: 'M7 4l13 8l-13 8z'},
  {group: 'Work', name: 'support', title: 'Support', writes: 'start an investigation', icon: 'M4 5h16v11H10l-5 4v-4H4z'},
  {group: 'Work', name: 'receipts', title: 'Receipts', icon: 'M6 3h12v18l-3-2l-3 2l-3-2l-3 2zM9 11l2 2l4-4'},
  {group: 'Project', name: 'documents', title: 'Documents', writes: 'change them', icon: 'M6 3h8l5 5v13H6zM14 3v5h5'},
  {group: 'Project', name: 'wiki', title: 'Wiki', icon: 'M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1c2-2 6-2 9-1V5c-3-1-7-1-9 1v14'},
  {group: 'Project', name: 'people', title: 'People', writes: 'edit a profile', icon: 'M12 4a4 4 0 1 0 0 8a4 4 0 0 0 0-8M4 21c1-7 15-7 16 0'},
  {group: 'Project', name: 'status', title: 'Status', writes: 'start a refresh', icon: 'M3 12h4l3-8l4 16l3-8h4'},
];

const brand = () => h('div', {class: 'brand'}, h('img', {src: '/console/tome.svg', alt: ''}), 'Tome');

const chooser = (label, options, chosen, choose) => h('select', {'aria-label': label, onchange: event => choose(event.target.value)},
  options.map(([value, text]) => h('option', {value, selected: value === chosen}, text)));

/** A project's name without its host, if that tells it from the others. */
function shortName(name, names) {
  const short = whole => whole.split('/').slice(-2).join('/');
  return names.filter(other => short(other) === short(name)).length > 1 ? name : short(name);
}

function applyTheme(theme) {
  localStorage.setItem('tome.theme', theme);
  document.documentElement.dataset.theme = theme;
}
applyTheme(localStorage.getItem('tome.theme') ?? 'system');

/** Returns the frame's nodes, the element that holds a page, and `mark`, which shows a page as the present one. */
export function frame(projects, signOut) {
  let present;
  const main = h('main', {tabindex: -1, onclick: noteLink});
  const links = new Map(pages.map(page => [page, h('a', {href: href(page.name)},
    svg('svg', {viewBox: '0 0 24 24', 'aria-hidden': 'true'}, svg('path', {d: page.icon})), page.title)]));
  const side = h('aside', {class: 'side'},
    brand(),
    projects.length > 0 && chooser('Project', projects.map(name => [name, shortName(name, projects)]), session.project, name => {
      session.project = name;
      history.replaceState(null, ''); // what the page kept is of the other project
      go(present?.name ?? 'ask');
    }),
    h('nav', {'aria-label': 'Pages'}, [...Map.groupBy(pages, page => page.group)].map(([group, members]) =>
      [h('p', {}, group), members.map(page => links.get(page))])),
    h('footer', {},
      chooser('Theme', [['system', 'Auto'], ['light', 'Light'], ['dark', 'Dark']], document.documentElement.dataset.theme, applyTheme),
      button('Sign out', signOut, 'quiet')));
  return {
    main,
    nodes: [button('Skip to the page', () => main.focus(), 'skip'), side, main, h('div', {id: 'toasts', 'aria-live': 'polite'})],
    mark(page) {
      present = page;
      for (const [other, link] of links) link.ariaCurrent = other === page ? 'page' : null;
    },
  };
}

export const signInForm = (problem, signIn) => h('main', {class: 'sign-in'},
  form({class: 'card'}, ({token}) => signIn(token.trim()),
    brand(),
    h('h1', {}, 'Sign in'),
    problem && failure(problem),
    field('Token, or the link that signs in', h('input', {name: 'token', type: 'password', required: true, pattern: '\\s*[!-~]+\\s*', autocomplete: 'off'})),
    h('button', {class: 'primary'}, 'Sign in'),
    muted(prose('`tome serve` prints a link that signs in, and `tome token create NAME` makes a token. '
      + 'It is kept until you close the console’s last tab.'))));

// Signing in, choosing a project, and showing the page that the address names.

import {caller, get, may, session, unless} from './api.js';
import {turnPage} from './focus.js';
import {frame, pages, signInForm} from './frame.js';
import {joinOtherTabs, signOutOtherTabs} from './tabs.js';
import {empty, failure, fill, header, href, muted, spinner} from './ui.js';

let shell; // the frame, once signed in
let visit = new AbortController();

/** Takes what a sign-in link holds, if the text is one. */
function takeLink(text) {
  const link = new URLSearchParams(/#(?!\/)(.*)/s.exec(text)?.[1]);
  if (link.has('token')) for (const name of ['token', 'project', 'demo']) session[name] = link.get(name) ?? '';
  return link.has('token');
}

/** Takes a link from the address, and keeps it out of the history. */
function followLink() {
  if (location.hash.startsWith('#/') || !takeLink(location.hash)) return false;
  history.replaceState(null, '', href('ask'));
  return true;
}

function signOut(problem) {
  visit.abort();
  session.token = '';
  shell = undefined;
  document.title = 'Sign in · Tome';
  fill(document.body, signInForm(problem, given => {
    if (!takeLink(given)) session.token = given;
    return start();
  }));
  document.querySelector('input').focus();
}

/** Signing out by choice also drops the drafts, which a token that has merely ended leaves. */
function leave() {
  sessionStorage.clear();
  signOut();
}

async function projectNames() {
  const {projects} = await get('/api/projects', {project_id: ''});
  const names = projects.map(project => project.project_id);
  if (session.project && !names.includes(session.project)) {
    // On a laptop, the first read of the working folder makes its project.
    const overview = await get('/api/recall/project').catch(() => undefined);
    session.project = overview?.project_id ?? '';
    if (overview && !names.includes(session.project)) names.push(session.project);
  }
  session.project ||= names[0] ?? '';
  return names;
}

async function start() {
  if (!session.token) return signOut();
  fill(document.body, spinner());
  try {
    const names = await projectNames();
    // An older envoy does not say, and then refuses for itself.
    Object.assign(caller, {local: false}, await unless(get('/api/caller', {project_id: ''}), ['not_found'], {name: '', scopes: ['admin']}));
    shell = frame(names, () => {
      signOutOtherTabs();
      leave();
    });
  } catch (error) {
    return signOut(error);
  }
  fill(document.body, shell.nodes);
  return show();
}

async function draw(page, query, signal) {
  if (!page) return [header('No such page'), empty('There is nothing at this address', 'Choose a page from the menu.')];
  if (!session.project) {
    return [header(page.title), empty('No project yet', 'Run Tome in a repository, or register one, and then reload this page.',
      'tome refresh\ntome project add https://github.com/acme/shop.git')];
  }
  try {
    const {default: render} = await import(`./pages/${page.name}.js`);
    return await render(query, signal);
  } catch (error) {
    return [header(page.title), error.code === 'not_indexed'
      ? empty('Nothing is indexed yet', 'The Status page shows a refresh that is under way, and can start one.', 'tome refresh')
      : failure(error)];
  }
}

async function show({inPlace} = {}) {
  if (!shell) return;
  visit.abort();
  const {signal} = visit = new AbortController();
  const [, name, search] = /^#\/([^?]*)\??(.*)/s.exec(location.hash) ?? [];
  const page = pages.find(page => page.name === (name || 'ask'));
  const {main} = shell;
  shell.mark(page);
  document.title = `${page?.title ?? 'No such page'} · Tome`;
  main.ariaBusy = 'true';
  const nodes = await draw(page, Object.fromEntries(new URLSearchParams(search)), signal);
  if (signal.aborted) return;
  turnPage(main, () => fill(main, nodes), {inPlace, signal});
  main.ariaBusy = null;
  if (page?.writes && !may('write')) {
    main.querySelector('.page-header > div')?.append(muted(`Token ${caller.name} lacks the write scope, so it cannot ${page.writes}.`));
  }
}

addEventListener('hashchange', () => followLink() ? start() : show());
addEventListener('reload', () => show({inPlace: true}));
addEventListener('signedout', event => shell && signOut(event.detail));
followLink();
joinOtherTabs({signedIn: start, signedOut: leave});
start();

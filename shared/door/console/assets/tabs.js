// A link that is opened in a new tab starts with no token. It gets one from a tab that is
// open, so that the token need not be kept anywhere that outlasts them.

import {session} from './api.js';

const channel = new BroadcastChannel('tome');
let usedAt = -Infinity;
for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => { usedAt = performance.now(); }, true);

export const signOutOtherTabs = () => channel.postMessage({ended: session.token});

/** Answers the other tabs, and calls back when one of them signs this one in or out. */
export function joinOtherTabs({signedIn, signedOut}) {
  const offer = () => session.token && channel.postMessage({offered: {token: session.token, project: session.project, demo: session.demo}});
  channel.onmessage = ({data: {wanted, offered, ended}}) => {
    // The tab that was just used has the project that the link is about, so it goes first.
    if (wanted) setTimeout(offer, performance.now() - usedAt < 10000 ? 0 : 200);
    if (offered && asking && !session.token) signedIn(Object.assign(session, offered));
    if (offered) asking = false;
    if (ended && ended === session.token) signedOut();
  };
  let asking = !session.token;
  if (asking) channel.postMessage({wanted: true});
}

// The links that players share. They hold an invite or a game's id, and never a token.

export type LinkKind = "invite" | "watch";

export const linkTo = (kind: LinkKind, value: string) => new URL(`.#${kind}=${value}`, location.href).href;

/** The invite or the id in a link, if it is of this kind. */
export const valueIn = (link: string, kind: LinkKind) => new RegExp(`#${kind}=([\\w-]+)`).exec(link)?.[1];

/** Takes a link that has been dealt with out of the address, so that a reload does not follow it again. */
export const clearLink = () => history.replaceState(null, "", location.pathname + location.search);

/** An invite in two halves, which are easier to read out. */
export const spelled = (invite: string) => `${invite.slice(0, 4)}-${invite.slice(4)}`;

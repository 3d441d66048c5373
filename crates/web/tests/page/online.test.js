// Separate browser profiles play each other through the real server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { NEARLY_WON, serveOnline } from "../harness.js";
import { DESKTOP, PHONE, visit } from "./player.js";

const server = await serveOnline("--claim-after", "2s", "--keep", "30d");
after(server.close);

const arrive = (t, url = server.url, device = DESKTOP) => visit(t, { url, device });

async function openMenu(player, meeting, name) {
  await player.press("New game");
  await player.choose("Online", meeting);
  if (name) await player.page.getByLabel("Your name").fill(name);
}

/** Invites a friend to play White, and returns the link, the code and the game's id. */
async function invite(player, { name, clock = "", rules = "standard", start = "Standard" } = {}) {
  await openMenu(player, "Invite", name);
  await player.choose("Black, first", start);
  await player.page.getByRole("combobox", { name: "Clock" }).selectOption(clock);
  await player.page.getByRole("combobox", { name: "Rules" }).selectOption(rules);
  await player.sees(/keeps games and names for 30 days/, "dialog");
  await player.press("Invite");
  const [link, code] = [
    await player.page.locator("#link").inputValue(),
    await player.page.locator("#code").innerText(),
  ];
  const { id } = await server.api("invites", { method: "POST", body: JSON.stringify({ invite: code }) });
  return { link, code, id };
}

async function pair(t, terms) {
  const black = await arrive(t);
  const { link, id } = await invite(black, terms);
  const white = await arrive(t, link, PHONE);
  await white.press("Join");
  await Promise.all([black, white].map((player) => player.sees("The game is on")));
  return { black, white, id, link };
}

async function alternate(players, moves) {
  for (const [ply, move] of moves.split(" ").entries()) await players[ply % 2].play(move);
}

const isOffered = async (player, name) => (await player.button(name).count()) > 0;

test("two friends play a whole game by link while a third watches, and then a rematch", async (t) => {
  const { black, white, id, link } = await pair(t, { name: "<i>Host", clock: "300+3" });
  assert.deepEqual(
    [await black.seats(), await white.seats()],
    [
      ["You", "Anonymous"],
      ["You", "<i>Host"],
    ],
  );
  await black.press("Share");
  const watchLink = await black.page.locator("#link").inputValue();
  await black.press("Done");
  const third = await arrive(t, link);
  await third.sees("This invite has been used", "dialog");
  await third.page.goto(watchLink);
  await third.reload();
  await third.sees("You are watching");

  const stored = await black.page.evaluate(() => Object.values(localStorage).map((text) => JSON.parse(text)));
  const { token } = stored.find((game) => game.id === id).online;
  assert.ok(token && [link, watchLink, black.page.url()].every((url) => !url.includes(token)));

  await alternate([black, white], NEARLY_WON);
  for (const player of [black, third]) {
    await player.sees("h3xf1");
    await player.type("h , h");
    await player.sees("You are looking back");
    for (const help of ["Hint", "Review", "Play on", "Undo"]) assert.ok(!(await isOffered(player, help)), help);
    await player.press("Back");
  }
  assert.deepEqual(await third.squares(".own"), []);
  await white.sees(/^[45]:\d\d$/, "#far time.running");
  await black.play("e1e5");
  await Promise.all([black.sees("You win!"), white.sees("<i>Host wins"), third.sees("<i>Host wins")]);
  assert.ok(await isOffered(white, "Review"));
  assert.match(await white.savedText(), /P1 "<i>Host".*e1e5 1-0/s);

  await white.press("Rematch");
  await black.sees("Anonymous offered a rematch");
  await black.press("Accept");
  await white.sees("you play Black");
  await white.play("b1b3");
  await Promise.all([black.sees(/Your move.*b1-b3/), third.sees("Anonymous played b1-b3")]);
});

test("a lost reply, a lost connection, a reload, a second tab and a crash neither lose nor double a move", async (t) => {
  const { black, white, id } = await pair(t);
  await black.page.route("**/moves", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await black.play("b1b3");

  await white.page.route("**/moves", (route) => route.abort());
  await white.play("a3c1");
  await white.reload();
  await white.sees("Your move will be sent");
  assert.deepEqual(await white.moves(), ["b1-b3", "a3xc1"]);
  assert.deepEqual((await server.api(`games/${id}`)).moves, ["b1b3"]);
  await white.page.unroute("**/moves");

  const otherTab = await black.newTab();
  await otherTab.play("d1d3");
  await white.sees("d1-d3");
  await server.crash();
  await white.play("h7f7");
  await white.sees(/Reconnecting.*Your move will be sent/);
  await server.restart();

  const moves = ["b1-b3", "a3xc1", "d1-d3", "h7-f7"];
  await Promise.all([black.sees(/Your move.*h7-f7/), otherTab.sees(/Your move.*h7-f7/), white.sees("is thinking")]);
  for (const player of [black, otherTab, white]) assert.deepEqual(await player.moves(), moves);
  assert.equal((await server.api(`games/${id}`)).moves.length, moves.length);
});

test("a game by code has its terms, several games are listed, and they end by agreement or resignation", async (t) => {
  const [host, guest] = await Promise.all([arrive(t), arrive(t)]);
  const { code, id } = await invite(host, { name: "Host", rules: "olympiad", start: "Scrambled Eggs" });
  await openMenu(guest, "Code");
  await guest.page.getByLabel("code or link").fill("0000-0000");
  await guest.press("Continue");
  await guest.sees(/invite/i, ".complaint");
  await guest.page.getByLabel("code or link").fill(code.toLowerCase());
  await guest.press("Continue");
  await guest.sees(/Host invites you to play White.*No clock.*Scrambled Eggs.*is a draw.*3 days/, "dialog");
  // The guest never hears that they have the seat, and gets it back by following the link.
  await guest.page.route("**/join", (route) => route.fetch().then(() => route.abort()));
  await guest.press("Join");
  await host.sees("The game is on");
  await guest.page.goto("about:blank");
  await guest.page.unroute("**/join");
  await guest.page.goto(`${server.url}#invite=${code}`);
  await guest.sees("you play White");
  const legalMove = async (gameId) => (await server.api(`games/${gameId}`)).legal_moves[0];
  await host.play(await legalMove(id));
  await guest.sees("Your move");

  // Asking twice must not pair the host with themselves.
  for (const player of [host, host, guest]) {
    await openMenu(player, "Quick match");
    await player.press("Find a game");
    await player.page.locator("dialog").waitFor({ state: "detached" });
    await player.sees(player === host ? "Looking for an opponent" : "The game is on");
  }
  await host.sees("The game is on");
  const players = (await host.squares(".own")).length > 0 ? [host, guest] : [guest, host];
  await alternate(players, "b1b3 a3c1");
  await guest.press("Resign", "Cancel", "Resign", "Resign");
  await host.sees(/You win!.*resigned/);

  await guest.sees("1", "header mark");
  assert.match((await guest.recentGames()).join("|"), /Your move.*\|.*Host wins/s);
  await guest.pick("Your move");
  await guest.play(await legalMove(id));
  await guest.press("Offer draw", "Offer draw");
  await host.recentGames();
  await host.pick("Your move");
  await host.sees("Anonymous offered a draw");
  await host.press("Accept");
  await guest.sees(/Draw.*agreed/);
});

test("a player claims the game that their opponent has left, and an invite can be called off", async (t) => {
  const { black, white } = await pair(t, { clock: "300+3" });
  await alternate([black, white], "b1b3 a3c1 d1d3");
  await white.page.close();
  await black.sees("Anonymous is away");
  await black.press("Claim the win");
  await black.sees(/You win!.*White left the game/);

  await invite(black);
  await black.press("Done", "Call off", "Call off");
  await black.sees("The game is off");
  await black.page.goto(`${server.url}#watch=nosuchgame`);
  await black.sees("Cannot open the link");
});

test("against a program that uses the API, the page passes by itself and loses on time", async (t) => {
  const post = (path, body, token) =>
    server.api(path, {
      method: "POST",
      body: JSON.stringify(body),
      headers: token && { authorization: `Bearer ${token}` },
    });
  const { id, invite, token } = await post("games", {
    side: "second",
    start: "6lL/6ll/8/8/8/8/ll6/Ll6 w",
    clock: "1+0",
  });
  const player = await arrive(t, `${server.url}#invite=${invite}`);
  await Promise.all([player.page.waitForResponse("**/moves"), player.press("Join")]);
  await player.sees("You had no legal move and passed");
  const state = await server.api(`games/${id}`);
  assert.deepEqual(state.moves, ["0000"]);
  await post(`games/${id}/moves`, { ply: 1, move: state.legal_moves.find((move) => move.startsWith("b2")) }, token);
  await player.sees(/Anonymous wins.*Black ran out of time/);
  await player.sees("0:00", "#near time");
});

test("a busy server loses no move, a declined offer is told, and an opponent cannot pass for the user", async (t) => {
  const { black, white } = await pair(t, { name: "You" });
  const busy = { status: 429, json: { error: "too_many_connections", message: "Close one first." } };
  await black.page.route("**/moves", (route) => route.fulfill(busy), { times: 1 });
  await alternate([black, white], "b1b3 a3c1");

  await black.sees("a3xc1");
  await black.press("Offer draw", "Offer draw");
  await white.sees("“You” (Black) offered a draw");
  await white.press("Decline");
  await black.sees("Your offer of a draw was declined");
  assert.ok(!(await isOffered(black, "Offer draw")));
  await black.play("d1d3");
  await black.button("Offer draw").waitFor();

  await black.press("Resign", "Resign", "Rematch");
  await white.sees("offered a rematch");
  await white.press("Decline");
  await black.sees("Your offer of a rematch was declined");
});

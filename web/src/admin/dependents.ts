// What a change to the team would do to the tokens, steps and groups that depend on it.

import { isolated, listOf } from "../team/names";
import type { Group, Step, Team, Token } from "./api";
import { w } from "./words";

type Setup = Team & { tokens: Token[]; steps: Step[] };

const exists = ({ people, groups }: Team, name: string) =>
  [...people, ...groups].some((each) => each.name === name);

export const isEmptyGroup = ({ groups }: Team, name: string) =>
  groups.some((group) => group.name === name && group.members.length === 0);

/** A token's list, without the names that have been removed since it was made. */
export const stillListed = (team: Team, to: string[] | null) =>
  (to ?? []).filter((name) => exists(team, name));

const askable = (team: Team, to: string[] | null) =>
  stillListed(team, to).filter((name) => !isEmptyGroup(team, name));

/** A token with an empty list may ask anyone. */
export const asksNobody = (team: Team, to: string[] | null) =>
  !!to?.length && askable(team, to).length === 0;

function tokenEffects(before: Setup, after: Team): string[] {
  return before.tokens.flatMap(({ name, to, owner }) => {
    if (owner && !exists(after, owner)) return w.effects.tokenGoes(isolated(name));
    const left = askable(after, to);
    const lost = askable(before, to).filter((each) => !left.includes(each));
    if (lost.length === 0) return [];
    if (left.length === 0) return w.effects.tokenAsksNobody(isolated(name));
    const loses = w.effects.tokenLoses(isolated(name), listOf(lost));
    // If the first name was removed, the next one is the default. An empty group stays the default.
    return stillListed(after, to)[0] === left[0] ? loses : `${loses} ${w.effects.noDefault}`;
  });
}

function stepEffects(before: Setup, after: Team): string[] {
  return before.steps.flatMap((step) => {
    const [from, to] = [isolated(step.from), isolated(step.to)];
    if (!exists(after, step.from)) return w.effects.stepGoes(from, to);
    if (!exists(after, step.to)) {
      const onward = before.steps.find((each) => each.from === step.to);
      return onward
        ? w.effects.stepMoves(from, to, isolated(onward.to))
        : w.effects.stepGoes(from, to);
    }
    const emptied = isEmptyGroup(after, step.to) && !isEmptyGroup(before, step.to);
    return emptied ? w.effects.stepReachesNobody(from, to) : [];
  });
}

function effects(before: Setup, after: Team): string[] {
  const emptied = before.groups.filter(
    ({ name, members }) => members.length > 0 && isEmptyGroup(after, name),
  );
  return [
    ...emptied.map(({ name }) => w.effects.groupEmpties(isolated(name))),
    ...tokenEffects(before, after),
    ...stepEffects(before, after),
  ];
}

const without = (member: string, group: Group): Group => ({
  ...group,
  members: group.members.filter((each) => each !== member),
});

/** A sentence for each thing that changes if this person or group is removed. */
export const effectsOfRemoving = (setup: Setup, name: string) =>
  effects(setup, {
    people: setup.people.filter((person) => person.name !== name),
    groups: setup.groups
      .filter((group) => group.name !== name)
      .map((group) => without(name, group)),
  });

/** Returns a sentence for each thing that changes if this person is left in only these groups. */
export const effectsOfRegrouping = (setup: Setup, name: string, kept: string[]) =>
  effects(setup, {
    people: setup.people,
    groups: setup.groups.map((group) => (kept.includes(group.name) ? group : without(name, group))),
  });

// The side of the Label page: what has been labelled, where it is saved, and what can be done with that file.
import { card, chip, counted, field, fill, h, notice, option } from "../shared/dom.js";

export function createTally(opened, names, onPeople) {
  const [counts, use] = [h(".tally"), h("small")];
  const ways = Object.entries(opened.ways).map(([way, text]) => option(way, text));
  const people = h("select", { onchange: () => onPeople(people.value) }, ways);
  people.value = opened.people;

  function show(round, queued) {
    const given = Object.entries(round.counts).map(([emotion, count]) => [chip(emotion, round.colours), count]);
    const known = round.from_pool ? [["Labelled in the pool itself", round.from_pool]] : [];
    const rows = [...given, ...known, ["Skipped", round.skipped], ["Left in this round", queued], ["Left in the pool", round.left]];
    fill(counts, rows.map(([name, count]) => [h("span", name), h("span.number", count)]));
    const copied = round.copied > 0 && `, ${round.copied} of them copied from the pool`;
    const readers = opened.is_named ? "semo-av train and evaluate read it." : "semo-av evaluate reads it. To train on it, say above who is in each recording.";
    fill(use, h("code", opened.file), ` holds ${counted(round.in_file, "label")}`, copied, ". ", readers);
  }

  const leftOut = opened.left_out > 0 && [`Left out, with no speech or face or not readable: ${opened.left_out}.`, ...opened.failures].join("\n");
  const element = card("Your labels", counts, field("Emotions", names), ways.length > 0 && field("Who is in each recording", people), use, notice(leftOut));
  return { element, show };
}

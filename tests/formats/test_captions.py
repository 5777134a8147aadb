from semo_av.formats.transcripts import read_subtitles, read_voices


def written(folder, *cues, between="\n\n"):
    blocks = (f"00:00:{start:06.3f} --> 00:00:{end:06.3f} align:start\n{text}" for start, end, text in cues)
    (folder / "words.vtt").write_text(between.join(["WEBVTT", *blocks]) + "\n")
    return folder / "words.vtt"


def test_automatic_captions_give_each_word_once(tmp_path):
    path = written(
        tmp_path,
        (0, 2, " \nwell<00:00:00.500><c> hello</c>"),
        (2, 2.01, "well hello\n "),
        (2.01, 4, "well hello\nhow<00:00:02.500><c> are</c><00:00:03.000><c> you</c>"),
        (4, 4.01, "how are you\n "),
        (4.01, 5, "how are you\nfine"),
    )
    words = read_subtitles(path)
    assert list(zip(words.start_s, words.text, strict=True)) == [
        (0, " well hello"),
        (2.01, " how are you"),
        (4.01, " fine"),
    ]


def test_a_line_of_one_space_loses_no_words_and_a_person_may_repeat_themselves(tmp_path):
    cues = (0, 1, " \nno"), (1, 2, "no"), (2, 3, "yes")
    for between in ("\n\n", "\n \n", "\n \nname\n", "\n\nname\n"):
        assert list(read_subtitles(written(tmp_path, *cues, between=between)).text) == [" no", " no", " yes"]


def test_voices_are_named_turns(tmp_path):
    cues = (0, 1, "<v Anna Berg>Hi</v>"), (1, 2, "no name"), (2, 3, "<v.loud Bo &amp; Co>No!\n<v Anna Berg>Yes")
    path = written(tmp_path, *cues)
    assert read_voices(path) == [(0, 1, "Anna Berg"), (2, 3, "Anna Berg"), (2, 3, "Bo & Co")]
    assert list(read_subtitles(path).text) == [" Hi", " no name", " No! Yes"]

from lab.seats.files.autosave import Autosave


def test_tests_autosave_in_a_temporary_folder(tmp_path_factory):
    assert Autosave().folder.is_relative_to(tmp_path_factory.getbasetemp())

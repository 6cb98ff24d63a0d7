"""The functions behind `w2v_cli.__all__`, a module for each area."""

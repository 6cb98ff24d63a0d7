# make periods [TEXTS=FOLDER] [PERIODS="1900-1949 1950-1999"] [FOLLOW=WORDS] [TEXT_OPTIONS=FLAGS]
#
# Sorts the files in TEXTS into PERIODS by the first year in each path. They are linked, never
# changed. TEXT_OPTIONS says how to read them, such as --encoding cp1252. PERIODS_OUT gets:
#
#   drift.tsv, drift.png   the words that moved most
#   paths.tsv, paths.png   the paths of the words in FOLLOW
#   control-seed.tsv       the newest period against itself with another seed: training's noise
#   control-mixed.tsv      two halves of all the documents: that, and the luck of which texts exist

TEXTS ?= $(W2V_DATA)/state-of-the-union
PERIODS ?= 1790-1879 1880-1945 1946-2026
PERIODS_OUT ?= out/periods
# Spelt out, because the defaults follow each period's size and that would pass for change.
PERIODS_TRAIN ?= --dim 100 --window 5 --neg 5 --epochs 20 --sample 1e-4 --lr 0.025 --min-count 10
PERIODS_DRIFT ?= --min-count 50

period_models = $(PERIODS:%=$(PERIODS_OUT)/%.npz)
newest_period = $(PERIODS_OUT)/$(lastword $(PERIODS))
train_period = $(W2V) train -q $(TEXT_OPTIONS) $(PERIODS_TRAIN) > /dev/null
period_drift = $(W2V) drift -q $(PERIODS_DRIFT)
# With no FOLLOW, take the two words that moved most.
followed_words = $(or $(FOLLOW),$$(head -n 2 $(PERIODS_OUT)/drift.tsv | cut -f1))

.PHONY: periods
periods: | $(INSTALLED) ## Split TEXTS, or the State of the Union, into periods and find what changed
	@$(PYTHON) recipes/split_periods.py "$(TEXTS)" $(PERIODS_OUT) $(PERIODS)
	@for part in $(PERIODS) mixed-a mixed-b; do \
	  echo "Training $$part" >&2; \
	  $(train_period) $(PERIODS_OUT)/$$part --seed 1 -o $(PERIODS_OUT)/$$part.npz || exit; \
	done
	@$(train_period) $(newest_period) --seed 2 -o $(PERIODS_OUT)/reseeded.npz
	@$(period_drift) -n all $(period_models) > $(PERIODS_OUT)/drift.tsv
	@$(period_drift) -n all $(newest_period).npz $(PERIODS_OUT)/reseeded.npz \
	  > $(PERIODS_OUT)/control-seed.tsv
	@$(period_drift) -n all $(PERIODS_OUT)/mixed-a.npz $(PERIODS_OUT)/mixed-b.npz \
	  > $(PERIODS_OUT)/control-mixed.tsv
	@$(period_drift) $(period_models) --plot $(PERIODS_OUT)/drift.png --format table
	@echo; for table in drift control-seed control-mixed; do \
	  awk -F '\t' -v name=$$table '{ change[NR] = $$2 } END { \
	    printf "%-14s median %.2f, largest %.2f, of %d words\n", \
	      name, change[int((NR + 1) / 2)], change[1], NR }' $(PERIODS_OUT)/$$table.tsv; \
	done
	@$(period_drift) $(period_models) --plot $(PERIODS_OUT)/paths.png \
	  $$(printf -- '--word=%s ' $(followed_words)) > $(PERIODS_OUT)/paths.tsv
	@echo "The tables and pictures are in $(PERIODS_OUT)." >&2

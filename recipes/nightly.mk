# make nightly MODEL=items.npz LOG=today.csv CHECK=check.csv [LOG_OPTIONS=FLAGS] [UPDATE=FLAGS]
#
#   MODEL        the model in use, which is replaced only if the update passes
#   LOG          the events since the last update
#   CHECK        a log of other sessions, on which no model is ever trained
#   LOG_OPTIONS  how to read both logs
#   UPDATE       more options for `train`, such as "--names items.csv"
#   LEEWAY       how far the hit@10 of `recommend` may fall, since a finite log is noisy
#   EXPORT       the file for the vector database
#   W2V          the program, where this file is run alone with `make -f`

W2V ?= w2v
LOG_OPTIONS ?= --tokenizer items --group-by session --order-by time
LEEWAY ?= 0.005
EXPORT ?= $(MODEL:.npz=.parquet)
candidate = $(MODEL:.npz=.candidate.npz)

.PHONY: nightly
nightly: | $(INSTALLED) ## Update MODEL with LOG, check on CHECK that it is no worse, and export it
	$(if $(and $(filter %.npz,$(MODEL)),$(LOG),$(CHECK)),,$(error Give MODEL=FILE.npz, LOG and CHECK))
	@$(W2V) train "$(LOG)" $(LOG_OPTIONS) --init "$(MODEL)" $(UPDATE) -o "$(candidate)" > /dev/null
	@$(W2V) eval -q --next-item "$(CHECK)" $(LOG_OPTIONS) -m "$(MODEL)" -m "$(candidate)" \
	  | awk -F '\t' -v leeway=$(LEEWAY) '$$2 == "history" { score[++n] = $$4; covered = $$5 } END { \
	    printf "hit@10 on %d sessions: %s before, %s after\n", covered, score[1], score[2]; \
	    exit !(covered > 0 && score[2] >= score[1] - leeway) }' \
	  || { echo "$(MODEL) stays as it was. The update is in $(candidate)." >&2; exit 1; }
	@$(W2V) convert "$(candidate)" "$(EXPORT)" --normalize
	@mv "$(candidate)" "$(MODEL)"

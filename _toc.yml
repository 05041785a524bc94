format: jb-book
root: chapters/index
parts:
  - caption: "Part I: Predicting"
    numbered: 1
    chapters:
      - file: chapters/01-predictive-modelling
      - file: chapters/02-toy-regression
      - file: chapters/03-model-families
      - file: chapters/04-kinds-of-problem
  - caption: "Part II: Measuring"
    numbered: 1
    chapters:
      - file: chapters/05-losses
      - file: chapters/06-classifiers
      - file: chapters/07-bias-variance
  - caption: "Part III: Estimating"
    numbered: 1
    chapters:
      - file: chapters/08-optimism
      - file: chapters/09-cross-validation
      - file: chapters/10-leakage
      - file: chapters/11-tuning
      - file: chapters/12-bootstrap
      - file: chapters/13-uncertainty
      - file: chapters/14-trial
  - caption: "Part IV: Deciding"
    numbered: 1
    chapters:
      - file: chapters/15-computers
      - file: chapters/16-computers-again
      - file: chapters/17-beyond-accuracy
      - file: chapters/18-money
      - file: chapters/19-your-data
  - caption: "Exercises"
    chapters:
      - file: exercises/01-predictive-modelling
      - file: exercises/02-toy-regression
      - file: exercises/03-model-families
      - file: exercises/04-kinds-of-problem
      - file: exercises/05-losses
      - file: exercises/06-classifiers
      - file: exercises/07-bias-variance
      - file: exercises/08-optimism
      - file: exercises/09-cross-validation
      - file: exercises/10-leakage
      - file: exercises/11-tuning
      - file: exercises/12-bootstrap
      - file: exercises/13-uncertainty
      - file: exercises/14-trial
      - file: exercises/15-computers
      - file: exercises/16-computers-again
      - file: exercises/17-beyond-accuracy
      - file: exercises/18-money
  - caption: "Appendices"
    chapters:
      - file: chapters/published-figures
      - file: chapters/corrections
      - file: chapters/glossary
      - file: chapters/r-to-python
      - file: chapters/reference
      - file: chapters/further-reading

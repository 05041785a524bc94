format: jb-book
root: chapters/index
parts:
  - caption: "Part I: Predicting"
    numbered: 1
    chapters:
      - file: chapters/01-predictive-modelling
        sections: [{file: exercises/01-predictive-modelling, title: Exercises}]
      - file: chapters/02-toy-regression
        sections: [{file: exercises/02-toy-regression, title: Exercises}]
      - file: chapters/03-model-families
        sections: [{file: exercises/03-model-families, title: Exercises}]
      - file: chapters/04-kinds-of-problem
        sections: [{file: exercises/04-kinds-of-problem, title: Exercises}]
  - caption: "Part II: Measuring"
    numbered: 1
    chapters:
      - file: chapters/05-losses
        sections: [{file: exercises/05-losses, title: Exercises}]
      - file: chapters/06-classifiers
        sections: [{file: exercises/06-classifiers, title: Exercises}]
      - file: chapters/07-bias-variance
        sections: [{file: exercises/07-bias-variance, title: Exercises}]
  - caption: "Part III: Estimating"
    numbered: 1
    chapters:
      - file: chapters/08-optimism
        sections: [{file: exercises/08-optimism, title: Exercises}]
      - file: chapters/09-cross-validation
        sections: [{file: exercises/09-cross-validation, title: Exercises}]
      - file: chapters/10-leakage
        sections: [{file: exercises/10-leakage, title: Exercises}]
      - file: chapters/11-tuning
        sections: [{file: exercises/11-tuning, title: Exercises}]
      - file: chapters/12-bootstrap
        sections: [{file: exercises/12-bootstrap, title: Exercises}]
      - file: chapters/13-uncertainty
        sections: [{file: exercises/13-uncertainty, title: Exercises}]
      - file: chapters/14-trial
        sections: [{file: exercises/14-trial, title: Exercises}]
  - caption: "Part IV: Deciding"
    numbered: 1
    chapters:
      - file: chapters/15-computers
        sections: [{file: exercises/15-computers, title: Exercises}]
      - file: chapters/16-computers-again
        sections: [{file: exercises/16-computers-again, title: Exercises}]
      - file: chapters/17-beyond-accuracy
        sections: [{file: exercises/17-beyond-accuracy, title: Exercises}]
      - file: chapters/18-money
        sections: [{file: exercises/18-money, title: Exercises}]
      - file: chapters/19-your-data
  - caption: "Part V: Going further"
    numbered: 1
    chapters:
      - file: chapters/20-tests
        sections: [{file: exercises/20-tests, title: Exercises}]
      - file: chapters/21-choosing-inputs
        sections: [{file: exercises/21-choosing-inputs, title: Exercises}]
      - file: chapters/22-risk-models
        sections: [{file: exercises/22-risk-models, title: Exercises}]
      - file: chapters/23-pricing
        sections: [{file: exercises/23-pricing, title: Exercises}]
      - file: chapters/24-prediction-intervals
        sections: [{file: exercises/24-prediction-intervals, title: Exercises}]
      - file: chapters/25-benchmarks
        sections: [{file: exercises/25-benchmarks, title: Exercises}]
  - caption: "Appendices"
    chapters:
      - file: chapters/our-interval
      - file: chapters/published-figures
      - file: chapters/corrections
      - file: chapters/glossary
      - file: chapters/r-to-python
      - file: chapters/reference
      - file: chapters/further-reading
      - file: chapters/book-index

# The course under conda. From this folder:
#     conda env create -f environment.yml
#     conda activate puzzlekit
#     puzzlekit start
name: puzzlekit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - anywidget>=0.9.13,<1
  - charset-normalizer>=3.4,<4
  - cloudpickle>=3,<4
  - docutils>=0.21,<1
  - fonttools>=4.50,<5
  - ipykernel>=6.29,<8
  - ipython>=8.20,<10
  - ipywidgets>=8.1,<9
  - joblib>=1.4,<2
  - jupyter_client>=8.6,<9
  - jupyterlab>=4.2,<5
  - jupytext>=1.16,<2
  - markdown-it-py>=3,<5
  - matplotlib-base>=3.10,<4
  - mdit-py-plugins>=0.4,<1
  - myst-nb>=1.3,<2
  - nbclient>=0.10,<1
  - nbformat>=5.10,<6
  - numba>=0.61,<0.69
  - numpy>=2,<3
  - packaging>=23
  - pandas>=2.2,<4
  - platformdirs>=4,<5
  - psutil>=6,<8
  - pygments>=2.16,<3
  - python-dateutil>=2.8.2,<5
  - pytorch-cpu>=2.4,<3
  - pyyaml>=6,<7
  - scikit-learn>=1.5,<2
  - scipy>=1.13,<2
  - seaborn-base>=0.13,<1
  - sphinx>=8.2,<10
  - sphinx-book-theme>=1.4,<2
  - sphinx-copybutton>=0.5.2,<1
  - tqdm>=4.66,<5
  - typer>=0.15,<1
  - pip
  - pip:
      - latex2mathml>=3.77,<4
      - pymunk>=7,<8
      - ziamath>=0.12,<1
      - --editable .

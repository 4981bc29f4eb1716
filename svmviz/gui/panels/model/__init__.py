"""The model's controls and its result, in the Model tab and in the line above the plot."""

"""What a lesson is, and the lessons that come with svmviz."""

"""What only a course needs: embedded figures, and the pupils' route. It is downloaded late."""

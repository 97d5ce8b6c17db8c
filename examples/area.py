# Adds up the areas of N rectangles, but forgets one of them.
n = int(input())
rectangles = [list(map(int, input().split())) for _ in range(n)]
total = 0
for i in range(1, n):
    width, height = rectangles[i]
    total += width * height
print(total)

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.io.BaseEncoding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Random;

/** Without wilt: Guava's small filters miss their rate, readFrom trusts a length, and twins collide. */
public final class ConfirmGuava {
  private static boolean exceeds(int capacity, double promise) {
    Random random = new Random(1);
    int hits = 0;
    for (int instance = 0; instance < 2000; instance++) {
      BloomFilter<Long> filter = BloomFilter.create(Funnels.longFunnel(), capacity, promise);
      for (int i = 0; i < capacity; i++) filter.put(random.nextLong());
      for (int i = 0; i < 500; i++) hits += filter.mightContain(random.nextLong()) ? 1 : 0;
    }
    System.out.printf("%.2f%% for %d keys at %.2f%%%n", hits / 1e4, capacity, 100 * promise);
    return hits / 1e6 > 1.25 * promise;
  }

  private static boolean runsOutOfMemory() {
    byte[] header = {1, 7, 0x20, 0, 0, 5}; // strategy, probes, and a count of 64-bit words
    try {
      BloomFilter.readFrom(new ByteArrayInputStream(header), Funnels.longFunnel());
    } catch (IOException refused) {
      return false;
    } catch (OutOfMemoryError error) {
      System.out.println("reading six bytes: " + error);
      return true;
    }
    return false;
  }

  private static boolean confusesTwins() {
    BaseEncoding hex = BaseEncoding.base16().lowerCase();
    BloomFilter<byte[]> filter = BloomFilter.create(Funnels.byteArrayFunnel(), 1000, 1e-9);
    filter.put(hex.decode("eeb4d6426dc58bdfd79031bd5ce3a285d2b10d590148585f73367181d3420221"));
    return filter.mightContain(
        hex.decode("4e55d4640bd47dad95b098690d111fe5d2b10d5984fa89dc73367181d3420221"));
  }

  public static void main(String[] arguments) {
    boolean control = exceeds(1000, 0.01);
    boolean confirmed = exceeds(20, 0.01) && exceeds(1, 0.0001) && runsOutOfMemory();
    System.exit(confirmed && confusesTwins() && !control ? 0 : 1);
  }
}
